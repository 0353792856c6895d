//go:build !amd64 || purego

package diagram

var add, place = addPlain, placePlain
