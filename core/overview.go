package core

import (
	"slices"
	"time"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// An Overview is the shape of a bundle, for drawing.
type Overview struct {
	// Space is what takes it, largest first. "other" is ids, settings and syntax.
	Space []Share `json:"space"`
	// Activity counts the messages in equal spans of SpanMs milliseconds.
	Activity []Span `json:"activity"`
	SpanMs   int64  `json:"spanMs"`
}

// A Share is the bytes that one kind of thing takes.
type Share struct {
	Kind  string `json:"kind"`
	Bytes int    `json:"bytes"`
}

// A Span is a stretch of time, and how much was said in it.
type Span struct {
	Start    string `json:"start"`
	Messages int    `json:"messages"`
}

// Overview measures the bundle.
func (b *Bundle) Overview() Overview {
	o := Overview{Space: b.space()}
	o.Activity, o.SpanMs = b.activity()
	return o
}

func (b *Bundle) space() (shares []Share) {
	rest := b.summary.UnpackedSize
	for _, kind := range []agent.Kind{agent.Instructions, agent.Memories, agent.Messages, agent.ToolCalls, agent.Summaries,
		agent.Documents, agent.Skills, agent.Tools, agent.Schedules, agent.Logs} {
		size, shared := 0, map[document.Value]bool{}
		for _, a := range b.model.Agents {
			for i := range a.Positions(kind) {
				entry := a.Entry(kind, i)
				if shared[entry.Source] {
					continue
				}
				if len(b.model.Agents) > 1 && kind != agent.Messages {
					shared[entry.Source] = true
				}
				size += entry.Source.Length()
				for _, part := range entry.Parts {
					if !entry.Source.Contains(part) {
						size += part.Length()
					}
				}
			}
		}
		if size = min(size, rest); size > 0 {
			shares, rest = append(shares, Share{kind, size}), rest-size
		}
	}
	shares = append(shares, Share{"other", rest})
	slices.SortStableFunc(shares, func(a, b Share) int { return b.Bytes - a.Bytes })
	return shares
}

func (b *Bundle) activity() (spans []Span, length int64) {
	const mostSpans, day = 60, 24 * time.Hour
	var times []agent.Time
	for _, a := range b.model.Agents {
		for i := range a.Messages {
			if m := &a.Messages[i]; m.Role.IsSpeech() && m.Time != 0 {
				times = append(times, m.Time)
			}
		}
	}
	if times == nil {
		return nil, 0
	}
	first, last := int64(slices.Min(times)), int64(slices.Max(times))
	for _, round := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, day, 7 * day, 30 * day, 365 * day} {
		if length = round.Milliseconds(); last/length-first/length < mostSpans {
			break
		}
	}
	for last/length-first/length >= mostSpans {
		length *= 10
	}
	spans = make([]Span, last/length-first/length+1)
	for i := range spans {
		spans[i].Start = agent.Time(max((first/length+int64(i))*length, 1)).String()
	}
	for _, moment := range times {
		spans[int64(moment)/length-first/length].Messages++
	}
	return spans, length
}
