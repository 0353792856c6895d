package export

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
)

// judge writes SPLIT/ID.in and SPLIT/ID.ans. They are not synced one by one, which would take milliseconds a board.
type judge struct{ *job }

func (j judge) start() error {
	for _, name := range j.shares.names {
		if err := os.Mkdir(filepath.Join(j.dir, name), 0o777); err != nil {
			return err
		}
	}
	return nil
}

func (j judge) add(split int, row *data.Row) error {
	path := filepath.Join(j.dir, j.shares.names[split], strconv.FormatInt(row.ID, 10))
	if err := os.WriteFile(path+".in", boardtext.Append(nil, row.Setting.Puzzle, row.Grid()), 0o666); err != nil {
		return err
	}
	return os.WriteFile(path+".ans", []byte(row.Answer().String()+"\n"), 0o666)
}

func (j judge) newEncoder() encoder      { return j }
func (judge) end() (func() error, error) { return func() error { return nil }, nil }
func (judge) finish() error              { return nil }
func (judge) close()                     {}
