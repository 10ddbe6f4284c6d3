package elizachar

import (
	"fmt"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/limit"
)

// BeyondTheAPI says where a character exceeds the lengths that Eliza's character
// API allows. Loading a file and importing an archive apply none of them.
func BeyondTheAPI(get Fields) (faults []string) {
	const longestUsername, longestTrait = 50, 100
	measure := func(v document.Value, what string, longest int) {
		if length := document.UTF16Length(v.Text()); length > longest && len(faults) < 20 {
			faults = append(faults, fmt.Sprintf("%s has %s characters, and the limit is %s.", what, limit.Count(length), limit.Count(longest)))
		}
	}
	measure(get("name"), "name", longestName)
	measure(get("username"), "username", longestUsername)
	measure(get("system"), "system", longestSystem)
	for _, list := range []string{"adjectives", "topics"} {
		for item := range get(list).Elements() {
			measure(item, "an item of "+list, longestTrait)
		}
	}
	return faults
}
