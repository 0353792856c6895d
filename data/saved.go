package data

// What an unsolved board keeps between attempts and through a merge.

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/solver/princess"
)

const (
	progressFolder = "progress"
	savedName      = "board-%013d.saved"
)

// KeepBetter raises what an unsolved board has reached to the best of this row and another for the same board:
// ElapsedUS, Done, Estimate, Nodes, LowerBound, and UpperBound with its Facings, which the rows may then share.
// It leaves Status alone, so the caller decides whether bounds that meet are a proof.
// It is for package pipeline.
func (r *Row) KeepBetter(other *Row) {
	// Two rows may share their early attempts, so the efforts do not add up.
	r.ElapsedUS = max(r.ElapsedUS, other.ElapsedUS)
	r.Done = max(r.Done, other.Done)
	r.keepBetterEstimate(other)
	r.Nodes = max(r.Nodes, other.Nodes)
	r.LowerBound = max(r.LowerBound, other.LowerBound)
	if len(other.Facings) > 0 && (len(r.Facings) == 0 || other.UpperBound < r.UpperBound) {
		r.UpperBound, r.Facings = other.UpperBound, other.Facings
	}
}

// keepBetterEstimate does not pool the two, as they may share their early attempts.
func (r *Row) keepBetterEstimate(other *Row) {
	own, others := r.Estimate, other.Estimate
	if own.Groups == 0 || others.Groups > 0 && others.Error/others.Groups < own.Error/own.Groups {
		r.Estimate = others
	}
}

// compareProgress tells which of a board's saved searches is the better to go on with.
func compareProgress(a, b *Row) int {
	return cmp.Or(
		cmp.Compare(a.Done, b.Done),
		cmp.Compare(a.LowerBound, b.LowerBound),
		cmp.Compare(a.Nodes, b.Nodes),
		cmp.Compare(a.ElapsedUS, b.ElapsedUS),
	)
}

// savedHeader is the first line of a saved search, with the numbers that KeepBetter names.
// Then come a line of facings, the solver's state, and a CRC-32C of all three.
type savedHeader struct {
	Run        string `json:"run"`
	ID         int64  `json:"id"`
	ElapsedUS  int64  `json:"elapsed_us"`
	Nodes      int64  `json:"nodes"`
	LowerBound int32  `json:"lower_bound"`
	UpperBound int32  `json:"upper_bound"`

	Done          float32 `json:"done,omitempty"`
	Estimate      float64 `json:"estimate,omitempty"`
	EstimateError float64 `json:"estimate_error,omitempty"`
}

func savedPath(id int64) string { return filepath.Join(progressFolder, fmt.Sprintf(savedName, id)) }

func savedChecksum(chunks ...[]byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, columnar.AddToChecksum(0, chunks...))
}

// SaveSearch durably keeps how far an unsolved board has come: the row's members that KeepBetter names,
// and the solver's own state. Different boards may be saved at once.
func (w *Writer) SaveSearch(row *Row, state []byte) error {
	header, err := json.Marshal(savedHeader{
		Run: w.identity, ID: row.ID, ElapsedUS: row.ElapsedUS,
		Nodes: row.Nodes, LowerBound: row.LowerBound, UpperBound: row.UpperBound,
		Done: row.Done, Estimate: row.Estimate.Groups, EstimateError: row.Estimate.Error,
	})
	if err != nil {
		return err
	}
	lines := fmt.Appendf(nil, "%s\n%s\n", header, row.Facings)
	return w.replaceBytes(savedPath(row.ID), lines, state, savedChecksum(lines, state))
}

// RemoveSearch removes a board's saved search, if it has one.
func (w *Writer) RemoveSearch(id int64) error { return w.removeFile(savedPath(id)) }

// LoadSearch returns what SaveSearch has kept of a board. The row is nil if there is nothing that can be trusted.
// It is for package pipeline.
func (r *Run) LoadSearch(id int64) (row *Row, state []byte) {
	file, err := readAll(filepath.Join(r.Dir, savedPath(id)), nil)
	if err != nil {
		return nil, nil
	}
	return r.parseSaved(id, file)
}

func (r *Run) parseSaved(id int64, file []byte) (row *Row, state []byte) {
	end := max(0, len(file)-crc32.Size)
	lines := bytes.SplitN(file[:end], []byte("\n"), 3)
	if len(lines) < 3 || !bytes.Equal(file[end:], savedChecksum(file[:end])) {
		return nil, nil
	}
	h, ok := r.parseSavedHeader(id, lines[0])
	if !ok {
		return nil, nil
	}
	return &Row{
		ID: id, ElapsedUS: h.ElapsedUS, Nodes: h.Nodes,
		LowerBound: h.LowerBound, UpperBound: h.UpperBound, Facings: lines[1],
		Done: h.Done, Estimate: princess.Estimate{Groups: h.Estimate, Error: h.EstimateError},
	}, lines[2]
}

func (r *Run) parseSavedHeader(id int64, line []byte) (header savedHeader, ok bool) {
	if json.Unmarshal(line, &header) != nil || header.Run != r.identity || header.ID != id {
		return savedHeader{}, false
	}
	return header, true
}

// SearchSizes returns the bytes of each saved search in the writer's share, by id.
func (w *Writer) SearchSizes() (map[int64]int64, error) {
	ids, err := w.listNumbered(progressFolder, savedName)
	sizes := map[int64]int64{}
	for _, id := range ids {
		if !w.Owns(id) {
			continue
		}
		if info, err := os.Stat(filepath.Join(w.Dir, savedPath(id))); err == nil {
			sizes[id] = info.Size()
		}
	}
	return sizes, err
}

// SavedBoards lists the boards that have a saved search, by id. Some may have got a row since.
func (r *Run) SavedBoards() (boards []BoardInProgress, err error) {
	ids, err := r.listNumbered(progressFolder, savedName)
	for _, id := range ids {
		h, ok := r.readSavedHeader(id)
		if !ok {
			continue
		}
		board := BoardInProgress{ID: id, ElapsedUS: h.ElapsedUS}
		if puzzleOf(r.Manifest.Puzzle).bounds != nil {
			board.LowerBound, board.UpperBound = &h.LowerBound, &h.UpperBound
		} else if h.Done > 0 {
			board.Done = &h.Done
		}
		boards = append(boards, board)
	}
	return boards, err
}

// readSavedHeader does not check the rest of the file. That may have gone, as it does when its board is solved.
func (r *Run) readSavedHeader(id int64) (header savedHeader, ok bool) {
	file, err := os.Open(filepath.Join(r.Dir, savedPath(id)))
	if err != nil {
		return header, false
	}
	defer func() { _ = file.Close() }() // it was only read
	line, _ := bufio.NewReader(file).ReadSlice('\n')
	return r.parseSavedHeader(id, line)
}
