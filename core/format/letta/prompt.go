package letta

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// stockPrompts are the prompts that Letta and its clients give an agent: each
// by the length and the start of the SHA-256 of its text without white space.
// They are matched exactly because people edit their own rules into them, and
// a prompt that is wrongly kept does far less harm than one wrongly dropped.
var stockPrompts = map[int]string{
	1456: "cc69e739c408fdef", // letta_v1_agent
	2025: "e39d83ae6344524d", // sleeptime_agent
	4536: "3b247db490d597c0", // memgpt_agent
	4467: "33f4d52f4bcb4846", // memgpt_v2_agent
	3610: "8d89e3bc34e86a41", // Letta Code, November 2025
	5421: "92ded539c3daaa9b", // Letta Code, February 2026
	8344: "c10bd5796410d875", // LettaBot
}

// stockLength returns how many bytes at the start of prompt are a stock prompt.
func stockLength(prompt string) (stock int) {
	const longest = 32 << 10
	var dense []byte
	for i, r := range prompt[:min(len(prompt), longest)] {
		if unicode.IsSpace(r) {
			continue
		}
		dense = append(dense, string(r)...)
		if digest, ok := stockPrompts[len(dense)]; ok {
			if sum := sha256.Sum256(dense); strings.HasPrefix(hex.EncodeToString(sum[:]), digest) {
				stock = i + len(string(r))
			}
		}
	}
	return stock
}

// readPrompt parts a stock prompt from whatever its user added after it.
func readPrompt(system document.Value) []agent.Instruction {
	whole := agent.Instruction{Source: system, Title: "System prompt", Text: agent.TextOf(system)}
	if whole.Text.IsBlank() {
		return nil
	}
	prompt := system.Text()
	stock := stockLength(prompt)
	added := strings.TrimSpace(prompt[stock:])
	if stock == 0 || added == "" {
		whole.Stock = stock > 0
		return []agent.Instruction{whole}
	}
	return []agent.Instruction{
		{Source: system, Title: whole.Title, Text: agent.Made(prompt[:stock]), Stock: true},
		{Source: system, Title: "Added to the system prompt", Text: agent.Made(added, system)},
	}
}

func readBlock(block document.Value) agent.Memory {
	label, value := block.Get("label"), block.Get("value")
	m := agent.Memory{
		Source: block, Label: agent.TextOf(label), Description: agent.TextOf(block.Get("description")), Text: agent.TextOf(value),
		ReadOnly: block.Get("read_only").Bool(),
	}
	m.Place = placeOf(label.Text(), m.ReadOnly)
	m.Stock = keptByClient(label.Text(), value.Text(), m.ReadOnly)
	return m
}

var ruleWords = []string{
	"rule", "rules", "policy", "policies", "procedure", "procedures", "instruction", "instructions",
	"guardrail", "guardrails", "guideline", "guidelines", "constraints", "directives", "protocol", "protocols",
}

// placeOf classifies a block by any segment of its label, such as "system/human/family".
func placeOf(label string, readOnly bool) agent.Place {
	label = strings.ToLower(label)
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case has(ruleWords...):
		return agent.Rules
	case has("human", "user"):
		return agent.User
	case has("persona", "personality", "soul", "identity") || strings.HasSuffix(label, "about_me"):
		return agent.Self
	case readOnly: // the agent cannot change it, so someone meant it to bind
		return agent.Rules
	}
	return agent.InContext
}

// keptByClient recognises the blocks that Letta Code rewrites by itself. A
// person may well write a block called "skills", so the label is not enough.
func keptByClient(label, value string, readOnly bool) bool {
	label = strings.TrimPrefix(label, "system/")
	if label == "memory_filesystem" || label == "loaded_skills" {
		return true
	}
	return label == "skills" && (readOnly || strings.HasPrefix(value, "Skills Directory") || strings.HasPrefix(value, "[CURRENTLY EMPTY"))
}
