package limit

// The limits below follow from the ones that callers set. Each bounds a way in
// which a file can stay within those and still cost many times what an honest
// one does: a value of three bytes can become a model entry, a fault or a finding.

// scaled keeps a limit that was lowered a long way from refusing ordinary files
// for some other reason.
func scaled(value, usual int) int { return max(value, usual/64) }

func (l Limits) records() int { return scaled(l.Records, Default().Records) }
func (l Limits) bytes() int   { return scaled(l.UnpackedBytes, Default().UnpackedBytes) }

// Listed bounds the elements of all lists. A number does not count, and an
// object or a list counts twice.
func (l Limits) Listed() int { return 5 * l.records() }

// WideMembers bounds the members of all objects that serve as large maps.
func (l Limits) WideMembers() int { return l.records() }

// Garbage bounds the bytes in text that are not text, each of which triples when mended.
func (l Limits) Garbage() int { return l.bytes() / 32 }

// Frontmatter bounds the YAML of all skills, which is a hundred times slower to read than JSON.
func (l Limits) Frontmatter() int { return l.bytes() / 128 }

// Problems is the number of faults at which a check stops.
func (l Limits) Problems() int { return l.records() / 2 }

// CredentialFields bounds the strings that are secret by where they stand.
func (l Limits) CredentialFields() int { return l.records() }

// Leads bounds the places in text at which a search must look closely.
func (l Limits) Leads() int { return 5 * l.records() }

// Converted bounds the estimated size of an output in another format.
func (l Limits) Converted() int { return 2 * l.bytes() }

// Blocks bounds those of all deflate streams. A log that was flushed after each line has two a line.
func (l Limits) Blocks() int { return 2 * l.records() }
