// Package handoff builds the requests for import endpoints and reads their
// answers. It sends nothing itself: the browser or Node only carries the bytes.
package handoff

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/refusal"
)

// A Connection says how to reach a server.
type Connection struct {
	// URL is the server's base address for Eliza and Letta, and otherwise the whole address.
	URL string `json:"url"`
	// Token is sent as a bearer token.
	Token   string            `json:"token"`
	Headers map[string]string `json:"headers"`
	// AllowHTTP names the one host to which plain HTTP is allowed, beside loopback.
	AllowHTTP string `json:"allowHttp"`
	// Cookies and Timeout, in milliseconds, are for whoever carries the request.
	Cookies bool `json:"cookies"`
	Timeout int  `json:"timeout"`
}

// A Purpose says what a request is for, and so how its answer is read.
type Purpose string

// The purposes. The first four are the targets of an import.
const (
	Eliza       Purpose = "eliza"
	Letta       Purpose = "letta"
	Multipart   Purpose = "multipart"
	Raw         Purpose = "raw"
	Personality Purpose = "personality"
	Estimate    Purpose = "estimate"
	Export      Purpose = "export"
	Character   Purpose = "character"
	Generate    Purpose = "generate"
	lettaHealth Purpose = "letta-health"
)

// changesServer reports whether a request that may have arrived matters.
func (p Purpose) changesServer() bool {
	return p == Eliza || p == Letta || p == Multipart || p == Raw || p == Personality
}

// A Request is ready to be carried. [Request.Read] takes its outcome.
type Request struct {
	Purpose Purpose           `json:"purpose"`
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"-"`
	Host    string            `json:"host"`
	// Private is set if nobody on the way can read it: it goes over HTTPS or loopback.
	Private bool `json:"private"`
	// Disclosure says what the host will be able to read.
	Disclosure string `json:"disclosure"`
	// Expected counts what the import should create.
	Expected map[string]int `json:"expected"`
	// ReplyLimit is the most bytes that an honest answer has.
	ReplyLimit int `json:"replyLimit"`
	// Probe, if there is one, is harmless and must succeed first.
	Probe *Request `json:"probe,omitzero"`
	// Password is the one-time password of the archive that the answer holds.
	Password string `json:"password,omitzero"`
	// Generation is what a request to generate a field is about.
	Generation *Generation `json:"generation,omitzero"`
}

const (
	usualReplyLimit     = 1 << 20
	characterReplyLimit = 32 << 20
)

// Given one of these, fetch ignores it, fails as if the server were down, or hangs.
var connectionHeaders = []string{"connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding", "upgrade"}

// newRequest checks the connection, and adds route to its address unless that ends with it.
func (c Connection) newRequest(purpose Purpose, method, route string) (*Request, error) {
	address, err := url.Parse(strings.TrimSpace(c.URL))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, refusal.BadOption.Because("The address must begin with https:// or http://, and name a host.")
	}
	if _, err := strconv.ParseUint(cmp.Or(address.Port(), "0"), 10, 16); err != nil {
		return nil, refusal.BadOption.Because("The address has a port above 65535.")
	}
	if c.Timeout < 0 {
		return nil, refusal.BadOption.Because("The timeout must not be negative.")
	}
	if address.User != nil {
		return nil, refusal.BadOption.Because("The address holds a user name or password.").Try("Give a token or an Authorization header instead.")
	}
	host := strings.ToLower(address.Hostname())
	r := &Request{
		Purpose: purpose, Method: method, Host: address.Host, Headers: map[string]string{}, ReplyLimit: usualReplyLimit,
		Private: address.Scheme == "https" || isLoopback(host),
	}
	if allowed := strings.ToLower(c.AllowHTTP); !r.Private && allowed != host && allowed != strings.ToLower(address.Host) {
		return nil, refusal.InsecureURL.Because("Plain HTTP to %s could be read and changed on the way.", address.Host)
	}
	if route != "" {
		base := strings.TrimRight(address.Path, "/")
		for _, known := range []string{elizaImport, lettaImport} {
			base = strings.TrimSuffix(base, known)
		}
		address.Path, address.RawPath = base+route, ""
		r.Headers["Accept"] = "application/json"
	}
	address.Fragment = ""
	r.URL = address.String()
	if token := strings.TrimSpace(c.Token); token != "" {
		err = r.setHeader("Authorization", "Bearer "+token)
	}
	for name, value := range c.Headers {
		if err == nil {
			err = r.setHeader(name, value)
		}
	}
	return r, err
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func (r *Request) header(name string) (spelt string, found bool) {
	for spelt := range r.Headers {
		if strings.EqualFold(spelt, name) {
			return spelt, true
		}
	}
	return name, false
}

func (r *Request) setHeader(name, value string) error {
	if name == "" || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c) }) {
		return refusal.BadOption.Because("A header's name has a character that HTTP does not allow.")
	}
	if strings.ContainsFunc(value, func(c rune) bool { return c < ' ' || c > '~' }) {
		return refusal.BadOption.Because("The value of the header %s has a line break or a character outside ASCII.", name)
	}
	if slices.Contains(connectionHeaders, strings.ToLower(name)) {
		return refusal.BadOption.Because("The header %s cannot be chosen: the browser or Node sets it.", name).Try("Leave it out.")
	}
	spelt, _ := r.header(name)
	r.Headers[spelt] = value
	return nil
}

func (r *Request) setBody(contentType string, body []byte) {
	spelt, _ := r.header("Content-Type")
	r.Headers[spelt], r.Body = contentType, body
}

// origin is the address without its path and query, where a signature may be.
func (r *Request) origin() string {
	scheme, _, _ := strings.Cut(r.URL, ":")
	return scheme + "://" + r.Host
}
