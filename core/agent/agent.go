// Package agent is the neutral model that every format is read into and
// written from, so that no format knows another.
//
// The model is an index: it points into the source's documents and copies
// nothing. A writer reaches the text through a [Conversion], which notes what
// was taken; what was dropped follows by subtraction.
package agent

import "github.com/unbale/unbale/core/document"

// A Bundle is everything that one archive holds.
type Bundle struct {
	// Layout is the generation of the format, such as "payload v2".
	Layout string
	Agents []*Agent
	// Records counts the archive's records under the format's own names.
	Records map[string]int
	// SpareTools and Asides belong to no agent. An importer installs the tools all the same.
	SpareTools []Tool
	Asides     []Aside
}

// An Agent is one agent and what it knows.
type Agent struct {
	Source document.Value
	// UUID is the agent's own id, if the format gives it a globally unique one.
	UUID              string
	Name, Description Text
	Model             Model
	// Background is set if it works behind another agent and no person talks to it.
	Background bool
	// UsesPlaceholders is set if {{agentName}} and the like stand for names.
	UsesPlaceholders bool

	Instructions  []Instruction
	Persona       Persona
	Memories      []Memory
	People        []Person
	Conversations []Conversation
	// Messages are in the order they happened, across all conversations.
	Messages  []Message
	Documents []Document
	Skills    []Skill
	Tools     []Tool
	Schedules []Schedule
	Logs      []Log
	// Credentials are names that the agent declares it needs.
	Credentials []string
	// Warnings say what the agent depends on that no conversion can carry.
	Warnings []string
	// ServerPaths name files that the agent's server would read for it.
	ServerPaths []Text
	Asides      []Aside
}

// Model is the language model that the agent ran on.
type Model struct {
	Name, Provider, Endpoint Text
	ContextWindow            int
	// The embedding model's provider and endpoint, where it has its own.
	EmbeddingProvider, EmbeddingEndpoint Text
	// Type is the platform's name for this sort of agent.
	Type Text
}

// An Instruction is a system prompt or a file of rules.
type Instruction struct {
	Source document.Value
	Title  string
	Text   Text
	// Stock is set if the platform wrote it, to describe its own tools.
	Stock bool
}

// Persona is who the agent is, where the format has fields for that.
type Persona struct {
	Bio, Adjectives, Topics     []Text
	Style, ChatStyle, PostStyle []Text
	Posts                       []Text
	Examples                    [][]Line
	// Gist is the line of a bio that sums it up, where the bio is a whole file.
	Gist Text
}

// A Line is one turn of an example conversation.
type Line struct {
	Speaker, Text Text
	Actions       []Text
}

// A Place says when a memory reaches the model, and in what role.
type Place string

// The places. All but Recalled are always in the model's context.
const (
	Rules     Place = "instructions"
	Self      Place = "persona"
	User      Place = "user"
	InContext Place = "context"
	Recalled  Place = "recall"
)

// A Memory is a block, a fact or a note.
type Memory struct {
	Source                   document.Value
	Label, Description, Text Text
	Place                    Place
	ReadOnly                 bool
	// Stock is set if the platform's client keeps it up, for its own use.
	Stock bool
	Time  Time
	// About is the person it came from, as a position in People counted from 1.
	About int32
}

// A Person is someone who talks to the agent.
type Person struct {
	Source document.Value
	Name   Text
	// Ties says whom they know, one a line.
	Ties Text
}

// Called returns the person's name, for showing.
func (p Person) Called() string { return p.Name.Or(Made("Unknown")).Peek() }

// A Conversation is a room, a thread or a session.
type Conversation struct {
	Source        document.Value
	Name, Channel Text
}

// A Role says what sort of event a message is.
type Role uint8

// The roles.
const (
	FromUser Role = iota
	FromAgent
	ToolCall
	// Summary stands in for messages that left the model's context.
	Summary
)

func (r Role) String() string { return [...]string{"user", "assistant", "tool", "summary"}[r] }

// IsSpeech reports whether a person saw the message as something said.
func (r Role) IsSpeech() bool { return r <= FromAgent }

// A Message is one event in a conversation. There can be millions, so what most
// of them lack is kept apart in More.
type Message struct {
	Source document.Value
	// Text is what was said, or a tool's result.
	Text Text
	Time Time
	// Conversation is a position in Conversations; so is Author in People, for
	// a message from a user.
	Conversation, Author int32
	Role                 Role
	More                 *More
}

// More is the rest of a message.
type More struct {
	// Thought is what the agent told itself first.
	Thought Text
	// Tool and Arguments, which is JSON, describe a call.
	Tool, Arguments Text
	Failed          bool
	// Parts are the other places that hold this message, such as a call's result.
	Parts []document.Value
}

// Details returns the rest of the message, which may be empty.
func (m *Message) Details() More {
	if m.More == nil {
		return More{}
	}
	return *m.More
}

// Size is about what the message takes in a file that puts so many bytes around each event.
func (m *Message) Size(perEvent int) int {
	size := m.Text.Size() + perEvent
	if m.More != nil {
		size += m.More.Thought.Size() + m.More.Arguments.Size() + perEvent
	}
	return size
}

// A Document is a file that the agent can look things up in.
type Document struct {
	Source        document.Value
	Name, Content Text
	Time          Time
}

// A Skill is a folder of instructions, with SKILL.md at its top.
type Skill struct {
	Source            document.Value
	Name, Description Text
	Files             []File
	// URL is where the skill is installed from.
	URL Text
}

// A File belongs to a skill. Its path is untrusted.
type File struct {
	Path    string
	Content Text
}

// A ToolType says who provides a tool.
type ToolType string

// The types of tool.
const (
	// BuiltIn is provided by the platform, and known by name alone.
	BuiltIn   ToolType = "built-in"
	Function  ToolType = "function"
	Plugin    ToolType = "plugin"
	MCPServer ToolType = "mcp-server"
)

// A Tool is something that the agent can call.
type Tool struct {
	Source            document.Value
	Type              ToolType
	Name, Description Text
	// Code is a program that the destination would run; Schema is JSON.
	Code, Language, Schema Text
	Packages               []Text
	// An MCP server is reached at URL, or started with Command.
	Transport, URL Text
	Command        []Text
}

// A Schedule is work that starts by itself.
type Schedule struct {
	Source       document.Value
	Name, Prompt Text
	// It runs by Cron, or Every so many milliseconds, or once At a time.
	Cron, TimeZone Text
	Every          int64
	At             Time
	Disabled       bool
}

// A Log is a record of the runtime's own work.
type Log struct {
	Source     document.Value
	Type, Body Text
	Time       Time
}

// An Aside is something that a reader understood and no other format can hold.
type Aside struct {
	Source document.Value
	Name   Text
	Why    *Loss
}

// A Loss is a kind of thing that conversions drop, and why.
type Loss struct{ Kind, Reason string }
