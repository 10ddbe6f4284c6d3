package core_test

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/refusal"
)

type feature func(context.Context, *core.Bundle) (any, error)

func exporting(options core.ExportOptions) feature {
	return func(ctx context.Context, b *core.Bundle) (any, error) { return b.Export(ctx, options) }
}

func listing(options core.ListOptions) feature {
	return func(ctx context.Context, b *core.Bundle) (any, error) { return b.List(ctx, "messages", options) }
}

func features(password, recipient string) map[string]feature {
	all := map[string]feature{
		"open":     func(context.Context, *core.Bundle) (any, error) { return nil, nil },
		"validate": func(ctx context.Context, b *core.Bundle) (any, error) { return b.Validate(ctx) },
		"scan":     func(ctx context.Context, b *core.Bundle) (any, error) { return b.Scan(ctx) },
		"list":     listing(core.ListOptions{}),
		"search":   listing(core.ListOptions{Search: "Task-12"}),
		"diff":     func(ctx context.Context, b *core.Bundle) (any, error) { return b.Diff(ctx, b) },
		"age":      exporting(core.ExportOptions{Format: "letta", Recipient: recipient}),
		"merge": func(ctx context.Context, b *core.Bundle) (any, error) {
			merged, err := b.Merge(b)
			if err != nil {
				return nil, err
			}
			return merged.Export(ctx, core.ExportOptions{})
		},
		"prepare": func(ctx context.Context, b *core.Bundle) (any, error) {
			options := core.SendOptions{ExportOptions: to("letta")}
			options.Target, options.URL = "letta", "https://upload.example/"
			return b.Prepare(ctx, options)
		},
	}
	for _, format := range formatIDs() {
		all[format] = exporting(to(format))
	}
	all["eliza"] = exporting(core.ExportOptions{Format: "eliza", Password: password})
	return all
}

// BenchmarkFeatures times each feature from the file's bytes to its result.
// scripts/bench/features.mjs makes the files and sets the variables.
func BenchmarkFeatures(b *testing.B) {
	data, err := os.ReadFile(os.Getenv("UNBALE_BENCH_FILE"))
	if err != nil {
		b.Skip("UNBALE_BENCH_FILE names no file")
	}
	password := os.Getenv("UNBALE_PASSWORD")
	for name, run := range features(password, os.Getenv("UNBALE_BENCH_RECIPIENT")) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				bundle, err := core.Open(b.Context(), data, core.OpenOptions{Password: password})
				if err == nil {
					_, err = run(b.Context(), bundle)
				}
				if errors.Is(err, refusal.TooLarge) {
					b.Skip(err)
				} else if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
