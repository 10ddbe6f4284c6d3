package handoff

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

const (
	elizaImport    = "/api/agent/import"
	elizaCharacter = "/api/character"
	lettaImport    = "/v1/agents/import"

	binaryType = "application/octet-stream"
	jsonType   = "application/json"
)

// A Destination is an import endpoint.
type Destination struct {
	Connection
	Target Purpose `json:"target"`
	// Method is POST or PUT, for a multipart or raw target.
	Method string `json:"method"`
	// Field names a multipart target's file; Fields are more, for Letta too.
	Field  string            `json:"field"`
	Fields map[string]string `json:"fields"`
	// OverrideTools lets a Letta file's tools overwrite the server's own.
	OverrideTools bool `json:"overrideTools"`
}

// OneTimePassword returns a password for one hand-off. Eliza wants a password
// in the request, and it must never be the user's.
func OneTimePassword() string { return rand.Text() }

// NewRequest returns the request for an import, still without its body, so that
// a bad address is refused before any work is done.
func (d Destination) NewRequest() (*Request, error) {
	method := strings.ToUpper(cmp.Or(d.Method, "POST"))
	switch isRoute := d.Target == Eliza || d.Target == Letta; {
	case method != "POST" && (method != "PUT" || isRoute):
		return nil, refusal.BadOption.Because("The method must be POST or, for a multipart or raw target, PUT.")
	case len(d.Fields) > 0 && d.Target != Letta && d.Target != Multipart:
		return nil, refusal.BadOption.Because("Only a letta or multipart target has form fields.")
	}
	switch d.Target {
	case Eliza:
		return d.newRequest(Eliza, method, elizaImport)
	case Letta:
		r, err := d.newRequest(Letta, method, lettaImport)
		if err == nil {
			// A form post from another origin succeeds even when its answer cannot be read.
			r.Probe, err = d.newRequest(lettaHealth, "GET", "/v1/health/")
		}
		return r, err
	case Multipart, Raw:
		return d.newRequest(d.Target, method, "")
	default:
		return nil, refusal.BadOption.Because("The target must be eliza, letta, multipart or raw.")
	}
}

// Enclose returns an import's body around the parts of a file, and gives the
// request its type. password is the one-time one, for Eliza.
func (d Destination) Enclose(r *Request, fileName string, file [][]byte, password string) [][]byte {
	var head, tail []byte
	contentType := binaryType
	switch d.Target {
	case Eliza:
		head = append(binary.BigEndian.AppendUint32(nil, uint32(len(password))), password...)
	case Letta:
		fields := map[string]string{"override_existing_tools": fmt.Sprint(d.OverrideTools), "append_copy_suffix": "false"}
		maps.Copy(fields, d.Fields)
		contentType, head, tail = form("file", fileName, fields)
	case Multipart:
		contentType, head, tail = form(cmp.Or(d.Field, "file"), fileName, d.Fields)
	default:
		// A presigned address may have been signed for the caller's own type.
		spelt, _ := r.header("Content-Type")
		r.setBody(cmp.Or(r.Headers[spelt], binaryType), nil)
		return file
	}
	r.setBody(contentType, nil)
	return slices.Concat([][]byte{head}, file, [][]byte{tail})
}

// form encodes as browsers do. Package mime/multipart would bring package net
// into the module. The file comes last, which S3 and streaming parsers need.
func form(field, fileName string, fields map[string]string) (contentType string, head, tail []byte) {
	boundary := "unbale-" + rand.Text()
	quoted := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace
	part := func(name string) {
		head = append(head, "--"+boundary+"\r\nContent-Disposition: form-data; name=\""+quoted(name)+`"`...)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		part(name)
		head = append(head, "\r\n\r\n"+fields[name]+"\r\n"...)
	}
	part(field)
	head = append(head, `; filename="`+quoted(fileName)+"\"\r\nContent-Type: "+binaryType+"\r\n\r\n"...)
	return "multipart/form-data; boundary=" + boundary, head, []byte("\r\n--" + boundary + "--\r\n")
}

// NewPersonality returns the request that changes a running Eliza agent's character.
func (c Connection) NewPersonality(character []byte) (*Request, error) {
	r, err := c.newRequest(Personality, "PUT", elizaCharacter)
	if err != nil {
		return nil, err
	}
	const largest = 1 << 20
	if len(character) > largest {
		return nil, refusal.WouldBeRefused.Because("Nothing was sent: the personality is %s, and Eliza's character API takes %s.",
			limit.Size(len(character)), limit.Size(largest)).Try("Shorten its instructions, or leave out memories.")
	}
	r.ReplyLimit = characterReplyLimit // the answer is the whole character, with its knowledge
	r.setBody(jsonType, character)
	return r, nil
}
