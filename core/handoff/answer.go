package handoff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/seal"
)

// An Outcome is what came of carrying a request.
type Outcome struct {
	Status      int    `json:"status"`
	ContentType string `json:"contentType"`
	RetryAfter  string `json:"retryAfter"`
	// Failure is no_connection, cors, broken, redirect, timeout, endless or cancelled.
	Failure string `json:"failure"`
	// Cause is why there was no connection, where that is known: tls or port.
	Cause string `json:"cause"`
	// Origin is the page's, which the server must allow.
	Origin string `json:"origin"`
	Body   []byte `json:"-"`
}

// A Receipt is what a server did with an import.
type Receipt struct {
	Host     string   `json:"host"`
	Status   int      `json:"status"`
	AgentIDs []string `json:"agentIds"`
	// Counts is what the server says that it created.
	Counts   map[string]int `json:"counts"`
	Expected map[string]int `json:"expected"`
	// Notes say what has happened, and what is left to do.
	Notes []string `json:"notes"`
}

// A Size is an instance's own estimate of its export.
type Size struct {
	EstimatedBytes int            `json:"estimatedBytes"`
	Counts         map[string]int `json:"counts"`
}

// An Answer has the one field that its request's purpose calls for.
type Answer struct {
	Receipt   *Receipt
	Size      *Size
	Generated *character.Fields
	// Character is a running agent's, as a character file.
	Character []byte
}

// Read makes sense of an outcome. Every one but success is a refusal.
func (r *Request) Read(o Outcome) (a Answer, err error) {
	reply := document.Nested(o.Body)
	if err := r.failure(o, reply); err != nil {
		return a, err
	}
	var understood bool
	switch r.Purpose {
	case Estimate:
		a.Size = &Size{Counts: map[string]int{}}
		a.Size.EstimatedBytes, understood = reply.Get("estimatedBytes").Int()
		for name, count := range countsOf(reply) {
			if kind, isCount := strings.CutSuffix(name, "Count"); isCount {
				a.Size.Counts[kind] = count
			}
		}
	case Export:
		understood = seal.IsEliza(o.Body)
	case Character:
		running := reply.Get("character")
		if understood = running.Kind() == document.Object; understood {
			// A stopped Eliza answers 200 here, and says ok to a change that it does not make.
			if running.Size() == 1 {
				return a, r.stopped()
			}
			a.Character = append(document.Indented(running.Raw()), '\n')
		}
	case Generate:
		if understood = reply.Get("generated").IsText() && r.Generation != nil; understood {
			generated, err := r.Generation.apply(reply.Get("generated").Text())
			return Answer{Generated: &generated}, err
		}
	case lettaHealth:
		understood = !isHTML(o) // a site that serves its page at every path must not get the agent
	default:
		a.Receipt, understood = r.receipt(o, reply)
	}
	if !understood {
		return Answer{}, r.unexpected(o)
	}
	return a, nil
}

func countsOf(object document.Value) map[string]int {
	const most, longestName = 32, 32
	counts := map[string]int{}
	for member := range object.Members() {
		if n, ok := member.Int(); ok && len(counts) < most && len(member.Name()) <= longestName {
			counts[string(member.Name())] = n
		}
	}
	return counts
}

func (r *Request) receipt(o Outcome, reply document.Value) (receipt *Receipt, understood bool) {
	receipt = &Receipt{Host: r.Host, Status: o.Status, Expected: r.Expected}
	note := func(format string, args ...any) { receipt.Notes = append(receipt.Notes, fmt.Sprintf(format, args...)) }
	switch r.Purpose {
	case Eliza:
		receipt.AgentIDs, receipt.Counts = []string{r.quote(reply.Get("agentId").Text())}, countsOf(reply.Get("counts"))
		note("Eliza has stored a new agent, and has not started it. It runs only the agent in its own configuration (agents.list[0]), " +
			"and has no switch to an imported one. To use this personality, apply it to the running agent.")
		for _, kind := range slices.Sorted(maps.Keys(receipt.Counts)) {
			if expected, known := r.Expected[kind]; known && expected != receipt.Counts[kind] {
				note("Eliza counts %d %s, where %d were sent.", receipt.Counts[kind], kind, expected)
			}
		}
		return receipt, reply.Get("success").Bool() && reply.Get("agentId").IsText()
	case Letta:
		for id := range reply.Get("agent_ids").Elements() {
			receipt.AgentIDs = append(receipt.AgentIDs, r.quote(id.Text()))
		}
		receipt.Counts = map[string]int{"agents": len(receipt.AgentIDs)}
		note("Letta has created the agent. It can chat once the server has a key for its model's provider.")
		return receipt, len(receipt.AgentIDs) > 0
	case Personality:
		note("The running agent has this personality now, and Eliza has saved it in its configuration. Its memories are as they were.")
		return receipt, reply.Get("ok").Bool()
	default:
		note("The server answered %d. What it did with the file is its own to say.", o.Status)
		return receipt, true
	}
}

func (r *Request) unexpected(o Outcome) error {
	what := "something that Unbale does not understand"
	if isHTML(o) {
		what = "a web page"
	}
	return r.unknown(refusal.UnexpectedReply.Because("%s answered %d with %s.", r.Host, o.Status, what))
}

func isHTML(o Outcome) bool {
	head := strings.ToLower(strings.TrimSpace(string(o.Body[:min(len(o.Body), 64)])))
	return strings.HasPrefix(head, "<!doctype html") || strings.HasPrefix(head, "<html") ||
		strings.Contains(o.ContentType, "html") && strings.HasPrefix(cmp.Or(head, " "), "<")
}
