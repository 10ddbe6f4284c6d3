package core_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/refusal"
)

const exampleCharacter = `{"name": "Pebble", "bio": ["Sorts stones."], "settings": {"secrets": {"QUARRY_KEY": "not-a-real-one"}}}`

func Example() {
	ctx := context.Background()
	bundle, err := core.Open(ctx, []byte(exampleCharacter), core.OpenOptions{})
	if err != nil {
		log.Fatal(err)
	}
	output, err := bundle.Export(ctx, core.ExportOptions{Format: "letta"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bundle.Summary().Format, "became", output.FileName)
	fmt.Println("enter at the destination:", output.Report.Credentials)
	// Output:
	// character became pebble.af
	// enter at the destination: [QUARRY_KEY]
}

func ExampleOpen_refusal() {
	_, err := core.Open(context.Background(), []byte("<!doctype html>"), core.OpenOptions{})
	if errors.Is(err, refusal.NotAnArchive) {
		fmt.Println(err, refusal.From(err).Hint)
	}
	// Output: This is a saved web page, not the archive that it links to. Use the page's download or raw link.
}

func ExampleBundle_Validate() {
	ctx := context.Background()
	bundle, err := core.Open(ctx, []byte(`{"name": "Pebble", "lore": ["Once a boulder."]}`), core.OpenOptions{})
	if err != nil {
		log.Fatal(err)
	}
	validation, err := bundle.Validate(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range validation.Problems {
		fmt.Println(problem.Path+":", problem.Message)
	}
	// Output: lore: Eliza 2 has no lore, and refuses the key.
}
