package core

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

// startNamespace begins working out the namespace of a conversion's new ids:
// the agent's own UUID or, lacking one, a hash of its documents as they came.
func (d *draft) startNamespace() (wait func() uuid.UUID) {
	if own, err := uuid.Parse(d.model.Agents[d.chosen].UUID); err == nil && !d.FreshIDs {
		return func() uuid.UUID { return own }
	}
	if d.FreshIDs || !d.rewrites() {
		return uuid.New
	}
	var content [][]byte
	if len(d.source.Docs) == 1 {
		content = [][]byte{d.source.Docs[0].Essence()}
	} else {
		files := make([]File, len(d.source.Docs))
		for i, doc := range d.source.Docs {
			files[i] = File{Path: doc.Path, Data: doc.Essence()}
		}
		content = listing(files)
	}
	sum, position := func() [sha256.Size]byte { return d.digest }, strconv.Itoa(d.chosen)
	if !d.bare || len(content[0]) != d.size { // otherwise it is the input, whose hash is known
		sum = d.crypto.SHA256(content...)
	}
	return func() uuid.UUID {
		digest := sum()
		return uuid.NewHash(sha256.New(), uuid.NameSpaceURL, append(digest[:], position...), 8)
	}
}

// convert replaces the documents with those of the target's writer.
func (d *draft) convert(namespace uuid.UUID) error {
	model, err := d.current()
	if err != nil {
		return err
	}
	a := *model.Agents[d.chosen]
	c := agent.NewConversion(&a, agent.Settings{
		From: d.format.Platform, To: d.target.Platform, FromID: d.format.ID, KeepStock: d.format == d.target,
		Namespace: namespace, Now: agent.TimeAt(time.Now()),
		Choice: d.Model, Needs: d.summary.Credentials, Stream: d.stream.opener(),
	}, &d.report)
	if d.Name != "" {
		a.Name = agent.Made(d.Name, a.Name.Sources()...)
		c.Change("name", 1, renamed)
	}
	d.reassign(&a)
	if d.Public {
		keepOnlyPublic(c)
	} else if !d.IncludeLogs {
		c.DropAll(agent.Logs, "Logs hold whole prompts, so they go into another format only on request.")
		a.Logs = nil
	}
	if most := d.source.Limits.Converted(); c.Outweighs(most) {
		return refusal.TooLarge.Because("In another format the agent could come to more than %s.", limit.Size(most)).
			Try("Leave something out, or keep its own format.")
	}
	docs, err := d.target.Write(c)
	if err != nil {
		return err
	}
	if d.stream != nil {
		d.stream.add(docs[0].Bytes())
		docs = nil
	}
	c.Account(model, d.source.Docs, d.format.Leftovers)
	d.source, d.read = d.source.Repacked(docs, format.Upload{}), nil
	return nil
}

// keepOnlyPublic is the allow-list: it names what stays, so that whatever the
// model gains later is private until someone decides otherwise.
func keepOnlyPublic(c *agent.Conversion) {
	const reason = "A public copy has only the name, instructions, persona, skills and tools."
	isPrivate := func(m agent.Memory) bool { return m.Place != agent.Rules && m.Place != agent.Self }
	for i, m := range c.Memories {
		if isPrivate(m) {
			c.Drop(agent.Memories, i, reason)
		}
	}
	for _, kind := range []agent.Kind{agent.People, agent.Conversations, agent.Messages, agent.ToolCalls, agent.Summaries,
		agent.Documents, agent.Schedules, agent.Logs} {
		c.DropAll(kind, reason)
	}
	*c.Agent = agent.Agent{
		Source: c.Source, UsesPlaceholders: c.UsesPlaceholders, Asides: c.Asides, Warnings: c.Warnings,
		Name: c.Name, Instructions: c.Instructions, Persona: c.Persona, Skills: c.Skills, Tools: c.Tools,
		Memories: slices.DeleteFunc(slices.Clone(c.Memories), isPrivate),
	}
}
