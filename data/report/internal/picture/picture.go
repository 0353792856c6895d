// Package picture draws boards as SVG: small ones with their letters, and large ones as a PNG inside it.
package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

const (
	maxLetteredSide = 20
	cell            = 10 // units a side
)

// The colours of cells.
const (
	pale = iota
	blue
	orange
	dark
	grey
	rust
)

var palette = [...]color.RGBA{
	pale: {0xdc, 0xeb, 0xf7, 0xff}, blue: {0x2b, 0x5c, 0x94, 0xff}, orange: {0xf0, 0xa0, 0x5a, 0xff},
	dark: {0x3a, 0x41, 0x4b, 0xff}, grey: {0xe4, 0xe7, 0xeb, 0xff}, rust: {0xb8, 0x4e, 0x00, 0xff},
}

// Key says what a colour means.
type Key struct{ Colour, Meaning string }

// The legends of the pictures.
var (
	CCTVLegend     = []Key{{hex(blue), "camera"}, {hex(pale), "seen"}, {hex(orange), "blind spot"}, {hex(dark), "wall"}}
	PrincessLegend = []Key{{hex(blue), "S"}, {hex(pale), "Y"}, {hex(rust), "S and"}, {hex(orange), "Y of one group, if quick to find"}}
)

// steps are the ways U, R, D and L.
var steps = [4]image.Point{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

func isLarge(board solver.Grid) bool { return max(board.Height, board.Width) > maxLetteredSide }

// CCTV draws a valid board with the rays of its cameras, which have a facing each or none at all.
// Like Princess, it draws at most side rows and columns.
func CCTV(board solver.Grid, facings []byte, side int) string {
	empty := uint8(orange)
	if len(facings) == 0 && bytes.ContainsAny(board.Cells, "12345") {
		empty = grey
	}
	colours := make([]uint8, len(board.Cells))
	for i, c := range board.Cells {
		colours[i] = [...]uint8{empty, blue, blue, blue, blue, blue, dark}[c-'0']
	}
	var rays, letters strings.Builder
	bounds := image.Rect(0, 0, board.Width, board.Height)
	for i, c := range board.Cells {
		if colours[i] != blue || len(facings) == 0 {
			continue
		}
		camera, facing := image.Pt(i%board.Width, i/board.Width), max(0, strings.IndexByte("URDL", facings[0]))
		facings = facings[1:]
		for _, look := range [...][]int{{0}, {0, 2}, {0, 1}, {3, 0, 1}, {0, 1, 2, 3}}[c-'1'] {
			step, length := steps[(look+facing)%4], 0
			for at := camera.Add(step); at.In(bounds) && colours[at.Y*board.Width+at.X] != dark; at = at.Add(step) {
				if seen := &colours[at.Y*board.Width+at.X]; *seen == orange {
					*seen = pale
				}
				length++
			}
			if reach := step.Mul(length*cell + cell/2); !isLarge(board) {
				fmt.Fprintf(&rays, "M%d %dl%d %d", camera.X*cell+cell/2, camera.Y*cell+cell/2, reach.X, reach.Y)
			}
		}
	}
	if isLarge(board) {
		return bitmap(board, colours, side)
	}
	for i, c := range board.Cells {
		if colours[i] == blue {
			colours[i] = pale
			fmt.Fprintf(&letters, `<circle cx="%d" cy="%d" r="3.8" fill="%s"/>%s`,
				i%board.Width*cell+cell/2, i/board.Width*cell+cell/2, hex(blue), letter(board, i, c, "#fff"))
		}
	}
	return vector(board, colours, fmt.Sprintf(`<path d="%s" stroke="%s" stroke-width=".6"/>%s`, &rays, hex(blue), &letters))
}

// Princess draws a valid board, with the cells of a group in other colours.
func Princess(board solver.Grid, group []int, side int) string {
	colours := make([]uint8, len(board.Cells))
	for i, c := range board.Cells {
		if c == 'S' {
			colours[i] = blue
		}
	}
	for _, i := range group {
		colours[i] = [...]uint8{pale: orange, blue: rust}[colours[i]] // S stays the darker
	}
	if isLarge(board) {
		return bitmap(board, colours, side)
	}
	var letters strings.Builder
	for i, c := range board.Cells {
		letters.WriteString(letter(board, i, c, map[byte]string{'S': "#fff", 'Y': hex(dark)}[c]))
	}
	return vector(board, colours, letters.String())
}

func hex(colour uint8) string {
	return fmt.Sprintf("#%02x%02x%02x", palette[colour].R, palette[colour].G, palette[colour].B)
}

func letter(board solver.Grid, i int, c byte, fill string) string {
	return fmt.Sprintf(`<text x="%d" y="%d" fill="%s">%c</text>`, i%board.Width*cell+cell/2, i/board.Width*cell+cell/2+2, fill, c)
}

func vector(board solver.Grid, colours []uint8, overlay string) string {
	var squares [len(palette)]strings.Builder
	for i, colour := range colours {
		fmt.Fprintf(&squares[colour], "M%d %dh%[3]dv%[3]dh-%[3]dz", i%board.Width*cell, i/board.Width*cell, cell)
	}
	var svg strings.Builder
	for colour := range squares {
		fmt.Fprintf(&svg, `<path d="%s" fill="%s" stroke="#fff" stroke-width=".4"/>`, &squares[colour], hex(uint8(colour)))
	}
	return frame(board.Width*cell, board.Height*cell, 4, svg.String()+overlay)
}

// frame returns an svg element that stands alone, with that many pixels to a unit, and that a page may scale.
func frame(width, height, pixels int, content string) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" `+
		`width="%d" height="%d" viewBox="-1 -1 %d %d" role="img" aria-label="A board" `+
		`font-family="Helvetica,Arial,sans-serif" font-size="5.5" text-anchor="middle">%s</svg>`,
		(width+2)*pixels, (height+2)*pixels, width+2, height+2, content)
}

// zoomOf is the pixels along a cell of a bitmap. With only one, viewers of PDF would blur the cells together.
func zoomOf(board solver.Grid) int { return max(1, 512/max(board.Height, board.Width)) }

func bitmap(board solver.Grid, colours []uint8, side int) string {
	zoom := zoomOf(board)
	height, width := min(board.Height, side)*zoom, min(board.Width, side)*zoom
	picture := image.NewPaletted(image.Rect(0, 0, width, height), nil)
	for y := range height {
		for x := range width {
			picture.SetColorIndex(x, y, colours[y/zoom*board.Width+x/zoom])
		}
	}
	for _, colour := range palette {
		picture.Palette = append(picture.Palette, colour)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // only an empty picture or a failing writer is refused
	const element = `<image width="%d" height="%d" image-rendering="pixelated" xlink:href="data:image/png;base64,%s"/>`
	return frame(width, height, 1, fmt.Sprintf(element, width, height, base64.StdEncoding.EncodeToString(file.Bytes())))
}
