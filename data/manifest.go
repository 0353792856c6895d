package data

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

const (
	latestFormat = 2
	// importedFormat is that of a run's copy of the user's own boards, which needs no column for an estimate.
	importedFormat = 1

	generatorVersion = 1
	// layoutsVersion is the generator version of a run with a layout. A boardmill that knows none would make other boards for it.
	layoutsVersion = 2

	manifestFile   = "manifest.json"
	resultsFolder  = "results.parquet"
	importedFolder = "imported"
)

// formatFor returns the version of a new run: the earliest that has all its columns, so that earlier releases can open it.
func formatFor(puzzle solver.Puzzle) int {
	if puzzle == solver.Princess {
		return latestFormat
	}
	return 1
}

// Manifest says which boards a run consists of.
type Manifest struct {
	Puzzle   solver.Puzzle   `json:"puzzle"`
	Seed     uint64          `json:"seed"`
	Flags    gen.Flags       `json:"flags"`                       // as typed
	Settings []gen.Setting   `json:"settings,omitempty"`          // board id belongs to setting id % len(Settings)
	From     []string        `json:"from,omitempty"`              // the paths of the user's own boards as typed, in place of Settings
	N        int64           `json:"n"`                           // boards per setting, or the number of the user's own boards
	Timeout  time.Duration   `json:"timeout_ns"`                  // the run's default, per board; 0 for none
	Rounds   []time.Duration `json:"later_timeouts_ns,omitempty"` // the run's default timeouts after the first; 0 for none
	Memory   int64           `json:"memory_bytes"`                // the run's default, per worker
}

// Planned returns the number of boards in the finished run. Their ids count from 0.
func (m *Manifest) Planned() int64 { return m.N * int64(m.cycle()) }

// storedManifest is the content of manifest.json.
type storedManifest struct {
	FormatVersion    int `json:"format_version"`
	GeneratorVersion int `json:"generator_version"`
	Manifest
	BoardsSHA256 string `json:"boards_sha256,omitempty"` // of the user's own boards
	Spans        []span `json:"spans"`
	Checksum     string `json:"checksum"`
	// Plans holds the rows of each layout that came from a file, by its name. In memory, the settings hold them instead.
	Plans map[string][]string `json:"plans,omitempty"`
}

// write adds what follows from the settings: their plans, the generator version that they need, and the checksum.
func (m *storedManifest) write(file io.Writer) error {
	if slices.ContainsFunc(m.Settings, func(s gen.Setting) bool { return s.Layout != "" }) {
		m.GeneratorVersion = layoutsVersion
	}
	m.Plans, m.Checksum = planRows(m.Settings), m.checksum()
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

// identity is a hash of what decides the boards. It labels each part, so that a part from another run is noticed.
func (m *storedManifest) identity() string {
	hash := sha256.New()
	text := fmt.Appendf(nil, "%s %d %s", m.Puzzle, m.Seed, m.BoardsSHA256)
	for i := range m.Settings {
		hash.Write(text)
		text = append(append(text[:0], '\n'), m.Settings[i].String()...)
		text = append(text, m.Settings[i].Plan.Digest()...)
	}
	hash.Write(text)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// checksum tells a changed manifest from damaged parts, which a retry would otherwise replace one and all.
func (m *storedManifest) checksum() string {
	text := []byte(m.identity())
	for _, span := range m.Spans {
		text = fmt.Appendf(text, " %d %d %d", span.First, span.End, span.PartSize)
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}

var errNoManifest = errors.New("no manifest")

func readManifest(dir string) (*storedManifest, error) {
	path := filepath.Join(dir, manifestFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoManifest
	} else if err != nil {
		return nil, err
	}
	manifest, err := parseManifest(text)
	if err == nil && manifest.Checksum != manifest.checksum() {
		err = errors.New("damaged: its puzzle, seed, settings or spans have been changed; restore it")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return manifest, nil
}

var errForeignManifest = errors.New("damaged, or not a run's manifest: it has no format_version")

func parseManifest(text []byte) (*storedManifest, error) {
	// The versions come first, as a later format may give the other keys other types.
	var versions struct {
		Format    int `json:"format_version"`
		Generator int `json:"generator_version"`
	}
	if err := json.Unmarshal(text, &versions); errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil, errForeignManifest
	} else if err != nil {
		return nil, fmt.Errorf("damaged: %w", err)
	}
	switch {
	case versions.Format < 1:
		return nil, errForeignManifest
	case versions.Format > latestFormat:
		return nil, fmt.Errorf("format version %d is newer than this boardmill's %d; upgrade boardmill", versions.Format, latestFormat)
	case versions.Generator > layoutsVersion:
		return nil, fmt.Errorf("generator version %d is newer than this boardmill's %d; upgrade boardmill", versions.Generator, layoutsVersion)
	}
	manifest := new(storedManifest)
	err := json.Unmarshal(text, manifest)
	if err == nil {
		err = attachPlans(manifest.Settings, manifest.Plans)
		manifest.Plans = nil
	}
	if err == nil {
		err = manifest.check()
	}
	if err != nil {
		return nil, fmt.Errorf("damaged: %s", err.Error()) // not wrapped: this is no bad input
	}
	return manifest, nil
}

func (m *storedManifest) check() error {
	if err := m.Puzzle.Check(); err != nil {
		return err
	}
	switch {
	case m.N < 1 || m.N > gen.MaxBoards/int64(m.cycle()):
		return fmt.Errorf("found n = %d for %d settings, expected from 1 to 1e12 boards in all", m.N, len(m.Settings))
	case m.Timeout < 0 || m.Memory < 0 || slices.ContainsFunc(m.Rounds, func(d time.Duration) bool { return d < 0 }):
		return errors.New("found a negative timeout or memory limit")
	case m.From != nil && (len(m.Settings) > 0 || len(m.From) == 0):
		return errors.New("expected either settings or paths to read from")
	}
	if m.From == nil {
		if _, err := gen.New(m.Seed, m.Settings); err != nil {
			return err
		}
	}
	plans := plansIn(m.Settings)
	for _, setting := range m.Settings {
		if plans[setting.Layout] != setting.Plan {
			return fmt.Errorf("found two layouts with the name %q", setting.Layout)
		}
		if setting.Puzzle != m.Puzzle {
			return fmt.Errorf("found a setting of %s in a run of %s", setting.Puzzle, m.Puzzle)
		}
	}
	return checkSpans(m.Spans, m.Planned())
}

// cycle returns the number of ids after which the settings come round.
func (m *Manifest) cycle() int { return max(1, len(m.Settings)) }
