// Command vectors writes testdata/vectors: small files of one case each, with
// the refusal that each must give. It uses none of core, so that the two cannot
// share a mistake. Run it from the project's root.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
)

// A vector is one case. Refusal is empty if it must succeed.
type vector struct {
	Name string `json:"name"`
	// Open and Export are the options of those calls. Without Export, opening is all.
	Open    options `json:"open,omitempty"`
	Export  options `json:"export,omitzero"`
	Refusal string  `json:"refusal"`
	// Says is a part of the message, so that failing for another reason is caught.
	Says string `json:"says,omitempty"`
	data []byte
}

type options = map[string]any

func main() {
	const folder = "testdata/vectors"
	check(os.RemoveAll(folder))
	check(os.MkdirAll(folder, 0o750))
	all := cases()
	for _, v := range all {
		check(os.WriteFile(filepath.Join(folder, v.Name+".bin"), v.data, 0o600))
	}
	check(os.WriteFile(filepath.Join(folder, "index.json"), append(must(json.MarshalIndent(all, "", "  ")), '\n'), 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
