//go:build !amd64 || purego

package vector

const hasAVX2 = false

// Never called here: the names only have to exist.
var (
	addAVX2    = addPlain
	extendAVX2 = extendPlain
	finishAVX2 = finishPlain
)
