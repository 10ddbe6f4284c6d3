package scan

import "github.com/unbale/unbale/core/refusal"

// A lead is a place at which a search looks closely, at about the cost of
// reading a thousand bytes of prose. Text can be made of nothing else.

// What counts as several leads.
const perMatch, perHit = 2, 4

// outOfLeads is the panic that leaves the loops of whichever rule is running.
type outOfLeads struct{}

func (s *search) spend(leads int) {
	if s.leads += leads; s.leads > s.mostLeads {
		panic(outOfLeads{})
	}
}

// whenOutOfLeads is deferred by whatever starts a search.
func whenOutOfLeads(then func()) {
	if cause := recover(); cause == (outOfLeads{}) {
		then()
	} else if cause != nil {
		panic(cause)
	}
}

func refuseInto(err *error) func() {
	return func() {
		*err = refusal.TooLarge.Because("The archive has more findings, or more that resembles one, than can be searched.").
			Try("Export the agent again without its logs or bulk data.")
	}
}

// affords spends one costly check. When they run out, the scan says so.
func (s *search) affords() bool {
	const granted, bytesPerCheck = 10_000, 8 << 10
	allowance := granted + s.total/bytesPerCheck
	if s.costlyChecks++; s.costlyChecks == allowance+1 && s.host.Exists() {
		s.unsearched = append(s.unsearched, unsearchedValue{s.host, "From here on, there was too much that resembles a command or a wallet's key to check it all."})
	}
	return s.costlyChecks <= allowance
}
