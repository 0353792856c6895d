package gen

// Flags holds the settings flags as typed: lists and ranges such as "8x8,16x16" or "0%..30%:10%".
// An empty field takes its default.
type Flags struct {
	Size      string `json:"size,omitempty"`       // default 8x8 for cctv, 5x5 for princess
	Cameras   string `json:"cameras,omitempty"`    // default 8
	Walls     string `json:"walls,omitempty"`      // default 10%, or 0 with a layout
	Types     string `json:"types,omitempty"`      // default 12345
	SRate     string `json:"s-rate,omitempty"`     // default 50%
	GroupSize string `json:"group-size,omitempty"` // default 7
	MinS      string `json:"min-s,omitempty"`      // default: a majority of the group
	Layout    string `json:"layout,omitempty"`     // uniform, which is the default, rooms:N, or the path of a file
}

// Flag describes one field of Flags.
type Flag struct {
	Name     string // on the command line, without the dashes
	Argument string // stands for its value in the help
	Usage    string
	Rule     bool // it changes the question and not the board, and so applies to a user's own boards too
	field    func(*Flags) *string
}

// In returns the flag's field.
func (f Flag) In(flags *Flags) *string { return f.field(flags) }

// AllFlags lists the settings flags of all puzzles.
func AllFlags() []Flag {
	return []Flag{sizeFlag, camerasFlag, wallsFlag, typesFlag, layoutFlag, sRateFlag, groupSizeFlag, minSFlag}
}

var (
	sizeFlag = Flag{
		Name: "size", Argument: "HxW", field: func(f *Flags) *string { return &f.Size },
		Usage: "height x width; 16 means 16x16 (default 8x8 for cctv, 5x5 for princess)",
	}
	camerasFlag = Flag{
		Name: "cameras", Argument: "N", field: func(f *Flags) *string { return &f.Cameras },
		Usage: "cctv: a count, or a percentage of the cells (default 8)",
	}
	wallsFlag = Flag{
		Name: "walls", Argument: "N", field: func(f *Flags) *string { return &f.Walls },
		Usage: "cctv: a count, or a percentage of the cells (default 10%, or 0 with a layout)",
	}
	typesFlag = Flag{
		Name: "types", Argument: "DIGITS", field: func(f *Flags) *string { return &f.Types },
		Usage: "cctv: camera types; repeat a digit to weight it (default 12345)",
	}
	layoutFlag = Flag{
		Name: "layout", Argument: "L", field: func(f *Flags) *string { return &f.Layout },
		Usage: "cctv: uniform, rooms:N, or a file (a floor plan), " +
			"on whose free cells the cameras and walls go (default uniform)",
	}
	sRateFlag = Flag{
		Name: "s-rate", Argument: "P", field: func(f *Flags) *string { return &f.SRate },
		Usage: "princess: the chance that a cell is S (default 50%)",
	}
	groupSizeFlag = Flag{
		Name: "group-size", Argument: "K", Rule: true, field: func(f *Flags) *string { return &f.GroupSize },
		Usage: "princess: cells in a group (default 7)",
	}
	minSFlag = Flag{
		Name: "min-s", Argument: "M", Rule: true, field: func(f *Flags) *string { return &f.MinS },
		Usage: "princess: the fewest S in a group (default: a majority)",
	}
)
