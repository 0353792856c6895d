package data

// Each part's label names its run, its range of ids and any format version after the first. With the run's command, that is enough to restore a lost manifest.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/solver"
)

// adoptParts changes a new manifest's spans to fit the parts that are in the folder.
func (c *creation) adoptParts(ctx context.Context, manifest *storedManifest) error {
	// A writer has seen a manifest, and goes by its spans.
	busy, err := lock.Busy(ctx, c.dir)
	if err != nil {
		return err
	} else if len(busy) > 0 {
		return errManifestUnseen
	}
	parts, err := c.labelledParts(manifest, 0)
	if err != nil {
		return err
	}
	manifest.FormatVersion = cmp.Or(c.foundFormat, manifest.FormatVersion)
	if manifest.From == nil {
		manifest.Spans = nil
		c.extend(manifest, manifest.N, parts)
		return nil
	}
	// These spans are also the files of the imported copy, so only the size of their parts is free.
	for i := range manifest.Spans {
		span := &manifest.Spans[i]
		inside := sort.Search(len(parts), func(i int) bool { return parts[i].First >= span.End })
		if !span.resizeFor(parts[:inside]) {
			return fmt.Errorf("%s has no %s, and its parts from id %d on do not fit together", c.dir, manifestFile, span.First)
		}
		parts = parts[inside:]
	}
	return nil
}

// labelledParts returns, in order, the ranges of the folder's parts from an id on. They must be of the manifest's run.
func (c *creation) labelledParts(manifest *storedManifest, from int64) (parts []Part, err error) {
	entries, err := os.ReadDir(filepath.Join(c.dir, resultsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	identity := manifest.identity()
	var foreign []string
	// A listing can show a file twice while it is replaced.
	entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	for _, entry := range entries {
		first, ok := parsePartName(entry.Name())
		if !ok || first < from {
			continue
		}
		path := filepath.Join(c.dir, resultsFolder, entry.Name())
		label, err := readLabel(path)
		switch {
		case err != nil:
			return nil, err
		case label.identity != identity || label.part.First != first:
			foreign = append(foreign, path)
		case len(parts) > 0 && parts[len(parts)-1].End > first:
			return nil, fmt.Errorf("%s overlaps the part before it, so they come from two copies of the run; "+
				"put it back, and merge the copies", path)
		default:
			parts = append(parts, label.part)
			c.foundRows = c.foundRows || label.hasRows
			c.foundFormat = label.format
		}
	}
	switch {
	case len(foreign) > 0 && len(parts) == 0 && from == 0:
		return nil, &solver.InputError{Place: c.dir, Cause: "holds parts of another run, and no " + manifestFile +
			"; to restore that, give the run's own puzzle, settings and --seed, or its --from; or choose another folder"}
	case len(foreign) > 0:
		return nil, fmt.Errorf("%s was renamed, or belongs to another run; move it out of the folder", foreign[0])
	}
	return parts, nil
}

// partLabel is what a part's footer says of it.
type partLabel struct {
	identity string
	part     Part
	format   int
	hasRows  bool
}

func readLabel(path string) (label partLabel, err error) {
	content, err := readAll(path, nil)
	if err != nil {
		return label, err
	}
	text, rows, err := columnar.Label(content)
	if err == nil {
		const unlessNamed = " format 1"
		_, err = fmt.Sscanf(text+unlessNamed, "%s %d-%d format %d", &label.identity, &label.part.First, &label.part.End, &label.format)
	}
	if size := label.part.size(); err == nil && (size < 1 || size > maxPartRows) {
		err = fmt.Errorf("its label is %q", text)
	}
	if err != nil {
		damage := &DamageError{Path: path, Cause: err}
		return label, fmt.Errorf("%w; move it out of the folder, and its boards will be solved again", damage)
	}
	label.hasRows = rows > 0
	return label, nil
}

// spansAround lays out the ids from first to end so that each of the existing parts, which are in order, is a part.
func spansAround(existing []Part, first, end int64, load workload) (spans []span) {
	if usual := newSpan(first, end, load); usual.hasAll(existing) {
		return []span{usual}
	}
	for _, part := range existing {
		stretched := len(spans) > 0 && spans[len(spans)-1].stretchTo(part)
		if !stretched {
			if first < part.First {
				spans = append(spans, newSpan(first, part.First, load))
			}
			spans = append(spans, span{part.First, part.End, part.size()})
		}
		first = part.End
	}
	if first < end {
		spans = append(spans, newSpan(first, end, load))
	}
	return spans
}

func (s span) has(part Part) bool { return s.part((part.First-s.First)/s.PartSize) == part }

func (s span) hasAll(parts []Part) bool {
	return !slices.ContainsFunc(parts, func(part Part) bool { return !s.has(part) })
}

// stretchTo makes a later part the span's last, if that changes none of the parts that it has.
func (s *span) stretchTo(part Part) bool {
	longer := span{s.First, part.End, s.PartSize}
	if !longer.has(part) || !longer.has(s.part(s.partCount()-1)) {
		return false
	}
	*s = longer
	return true
}

// resizeFor finds a part size that gives the span these parts.
func (s *span) resizeFor(parts []Part) bool {
	for size := int64(1); size <= maxPartRows && !s.hasAll(parts); size++ {
		s.PartSize = size
	}
	return s.hasAll(parts)
}
