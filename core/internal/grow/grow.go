// Package grow is for the lists that a file can make huge.
package grow

import "slices"

// Append doubles a full list. The built-in adds a quarter, and so leaves five times
// the list behind, in gaps that a WebAssembly heap cannot use for the next size.
func Append[T any](list []T, more ...T) []T {
	if len(list)+len(more) > cap(list) {
		list = slices.Grow(list, max(len(list), len(more)))
	}
	return append(list, more...)
}
