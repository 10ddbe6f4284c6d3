//go:build js && wasm

package main

import (
	"context"
	"sync"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/pack"
	"github.com/unbale/unbale/core/seal"
)

// An engine compiles each function when it is first called, which makes the first
// opening slow. A rehearsing Crypto has that done while the first key is derived.
type rehearsing struct {
	seal.Crypto
	once sync.Once
}

func (r *rehearsing) DeriveKey(password string, salt []byte, iterations int) seal.Key {
	key := r.Crypto.DeriveKey(password, salt, iterations)
	r.once.Do(func() { _, _ = rehearse(r.Crypto) }) // a failure would only leave the opening slow
	return key
}

const rehearsalPayload = `{"version":1,"exportedAt":"2026-01-01T00:00:00.000Z","sourceAgentId":"a",
"agent":{"id":"a","name":"Wren","system":"Be brief.\n","bio":["Small."],"settings":{"secrets":{"API_KEY":""}}},
"entities":[{"id":"e","names":["Visitor"]}],"rooms":[{"id":"r","name":"Chat"}],"participants":[{"entityId":"e","roomId":"r"}],
"memories":[{"id":"m","type":"messages","entityId":"e","roomId":"r","createdAt":1767225600000,"content":{"text":"Hello."}}]}`

func rehearse(crypto seal.Crypto) (answer string, err error) {
	ctx := context.Background()
	gzipper := pack.NewGzipper(ctx, 0)
	gzipper.Add([]byte(rehearsalPayload))
	packed, err := gzipper.Finish()
	if err != nil {
		return "", err
	}
	bundle, err := core.Open(ctx, packed, core.OpenOptions{Crypto: crypto})
	if err != nil {
		return "", err
	}
	return reply{Result: bundle.Summary()}.encode(), nil
}
