package core_test

import (
	"context"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/handoff"
	"github.com/unbale/unbale/core/internal/fixture"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

func talkative(t *testing.T, messages, words int) *core.Bundle {
	t.Helper()
	return open(t, lettaFile(`"messages":[`+repeated(messages, `{"role":"user","created_at":"2026-01-01T00:00:00Z","content":"`+strings.Repeat("fog ", words)+`"}`)+`]`, ""))
}

func TestAStreamedPayloadIsTheOneThatIsHeldWhole(t *testing.T) {
	b, options := talkative(t, 3000, 10), core.ExportOptions{Format: "eliza", Password: fixture.Password}
	streamed := export(t, b, options)
	held, err := b.Prepare(t.Context(), core.SendOptions{ExportOptions: options, Destination: handoff.Destination{Target: handoff.Raw, Connection: handoff.Connection{URL: "https://upload.example/"}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"agent", "memories", "rooms", "logs"} {
		wantEqual(t, path, compactAt(t, streamed.Bundle, path), compactAt(t, open(t, held.Body), path))
	}
	wantEqual(t, "messages", streamed.Summary().Agents[0].Counts.Messages, 3000)
	plan, err := b.Plan(t.Context(), options)
	wantEqual(t, "planned", []any{plan.UnpackedSize, err}, []any{streamed.Summary().UnpackedSize, nil})
}

func TestAStreamedPayloadIsWarnedOfByItsWholeSize(t *testing.T) {
	plan, err := talkative(t, 45, 100_000).Plan(t.Context(), to("eliza"))
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, strings.Join(plan.Report.Warnings, "\n"), []string{"16 MiB"})
}

func TestAStreamedPayloadCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := talkative(t, 3000, 10).Export(progress.With(ctx, func(step progress.Step) {
		if step.Stage == progress.Packing {
			cancel()
		}
	}), core.ExportOptions{Format: "eliza", Password: fixture.Password})
	wantRefusal(t, err, refusal.Cancelled, "")
}
