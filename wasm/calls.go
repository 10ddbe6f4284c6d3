//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/handoff"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/seal"
)

// A request is the part of a call that is JSON. Bytes travel beside it.
type request struct {
	// Bundle and Other are numbers that the client gave to bundles it opened.
	Bundle int `json:"bundle"`
	Other  int `json:"other"`
	// Text is a call's one plain argument, such as the kind of a list.
	Text string `json:"text"`
	// Files describe the buffers, when they are those of a folder.
	Files   []core.File    `json:"files"`
	Sizes   []int          `json:"sizes"`
	Options jsontext.Value `json:"options"`
}

type call struct {
	*bridge
	request
	ctx     context.Context
	buffers js.Value
	output  js.Value
	spent   bool
}

func (c *call) run(method, encoded string) (any, error) {
	if err := json.Unmarshal([]byte(encoded), &c.request, strictly); err != nil {
		return nil, badOptions(err)
	}
	switch method {
	case "catalogue":
		return map[string]any{"formats": core.Formats(), "templates": core.Templates()}, nil
	case "template":
		template, err := core.Template(c.Text)
		return string(template), err
	case "randomName":
		return character.RandomName(), nil
	case "checkCharacter":
		return with(c, func(fields character.Fields) (any, error) { return fields.Review(), nil })
	case "request":
		return with(c, func(query handoff.Query) (any, error) {
			built, err := query.NewRequest(handoff.Purpose(c.Text))
			if err == nil {
				c.output = c.blob(built.Body)
			}
			return built, err
		})
	case "interpret":
		return with(c, c.interpret)
	case "formatOf":
		return core.FormatOf(c.Text), nil
	case "passphrase":
		return seal.Passphrase(), nil
	case "judgePassword":
		return seal.Judge(c.Text), nil
	case "admit":
		return with(c, func(options core.OpenOptions) (any, error) { return core.Admit(c.Files, c.Sizes, options.Limits) })
	case "open":
		return with(c, c.open)
	case "close":
		delete(c.bundles, c.Bundle)
		return nil, nil
	case "collect":
		c.spent = !reclaim(len(c.bundles) > 0)
		return nil, nil
	}
	bundle, other := c.bundles[c.Bundle], c.bundles[c.Other]
	if bundle == nil || other == nil {
		return nil, refusal.Closed.New()
	}
	return c.runOn(bundle, other, method)
}

func (c *call) runOn(bundle, other *core.Bundle, method string) (any, error) {
	switch method {
	case "list":
		return with(c, func(options core.ListOptions) (any, error) { return bundle.List(c.ctx, c.Text, options) })
	case "validate":
		return bundle.Validate(c.ctx)
	case "scan":
		return bundle.Scan(c.ctx)
	case "plan":
		return with(c, func(options core.ExportOptions) (any, error) { return bundle.Plan(c.ctx, options) })
	case "overview":
		return bundle.Overview(), nil
	case "character":
		return bundle.Character(), nil
	case "prepare":
		return with(c, func(options core.SendOptions) (any, error) {
			options.Borrow = true
			return c.dispatch(bundle.Prepare(c.ctx, options))
		})
	case "preparePersonality":
		return with(c, func(options core.SendOptions) (any, error) {
			return c.dispatch(bundle.PreparePersonality(c.ctx, options))
		})
	case "diff":
		return bundle.Diff(c.ctx, other)
	case "merge":
		merged, err := bundle.Merge(other)
		if err != nil {
			return nil, err
		}
		return c.runOn(merged, nil, "export")
	case "export":
		return with(c, func(options core.ExportOptions) (any, error) {
			options.Borrow = true // it is only read, into a Blob
			return c.deliver(bundle.Export(c.ctx, options))
		})
	}
	return nil, refusal.Internal.Because("The module has no method %q; it is of another version than its script.", method).
		Try("Load unbale.js and unbale.wasm from the same release.")
}

// with decodes the call's options for the function that takes them.
func with[Options any](c *call, run func(Options) (any, error)) (any, error) {
	var options Options
	if len(c.Options) > 0 {
		if err := json.Unmarshal(c.Options, &options, strictly); err != nil {
			return nil, badOptions(err)
		}
	}
	return run(options)
}

func (c *call) open(options core.OpenOptions) (any, error) {
	options.Crypto = c.crypto
	bundle, err := c.read(options)
	if err != nil {
		return nil, err
	}
	c.bundles[c.Bundle] = bundle
	return bundle.Summary(), nil
}

func (c *call) read(options core.OpenOptions) (*core.Bundle, error) {
	if c.Files == nil {
		return core.Open(c.ctx, fromJS(c.buffers.Index(0)), options)
	}
	for i := range c.Files {
		c.Files[i].Data = fromJS(c.buffers.Index(i))
	}
	return core.OpenFolder(c.ctx, c.Files, options)
}

func (c *call) deliver(output *core.Output, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	c.output = c.blob(output.Parts...)
	return output.Plan, nil
}

func (c *call) dispatch(prepared *core.Prepared, err error) (any, error) {
	if err == nil {
		c.output = c.blob(append(prepared.Parts, prepared.Body)...)
	}
	return prepared, err
}

// An exchange is a request coming back, with what came of it.
type exchange struct {
	Request core.Prepared   `json:"request"`
	Outcome handoff.Outcome `json:"outcome"`
}

func (c *call) interpret(e exchange) (any, error) {
	e.Outcome.Body = fromJS(c.buffers.Index(0))
	answer, err := e.Request.Read(e.Outcome)
	switch c.output = c.blob(answer.Character); {
	case answer.Size != nil:
		return answer.Size, err
	case answer.Generated != nil:
		return answer.Generated, err
	}
	return answer.Receipt, err
}
