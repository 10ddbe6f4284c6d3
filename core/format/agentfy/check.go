package agentfy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/workspace"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

// Whether Agentfy's megabyte is 10^6 or 2^20 is not published; these are the smaller.
const (
	largestUpload   = 25_000_000
	largestUnpacked = 128_000_000
	mostEntries     = 20_000
)

const invalidEnding = ".invalid"

const unverified = "Agentfy's importer is closed, so Unbale checks its published rules and cannot promise that it will take the package."

var (
	uploadTooLarge   = &format.Rule{Code: "upload_too_large", Tolerated: true}
	unpackedTooLarge = &format.Rule{Code: "unpacked_too_large", Tolerated: true}
	tooManyEntries   = &format.Rule{Code: "too_many_entries", Tolerated: true}

	outsideFolder = &format.Rule{Code: "outside_folder", Message: "The upload has files outside .agent/, which Agentfy refuses."}

	malformedJSON = &format.Rule{Code: "bad_json", Mend: "A file that is not valid JSON was renamed with the ending .invalid."}
	brokenLine    = &format.Rule{
		Code: "bad_event", Message: "This line is not a JSON object, so the runtime reads the whole session as empty.",
		Mend: "A broken line of a session was wrapped in a system event.",
	}
	badEventID = &format.Rule{
		Code: "bad_event_id", Message: "The id is missing or repeated, so the import would skip or overwrite this event.",
		Mend: "An event without an id of its own was given one.",
	}
	badTimestamp = &format.Rule{
		Code: "bad_timestamp", Message: "Expected milliseconds since 1970, within what PostgreSQL stores.",
		Mend: "A timestamp that cannot be stored was respelt, or replaced by the one before it.",
	}
	nestedSkill = &format.Rule{
		Code: "nested_skill", Message: "The runtime finds a skill only one folder below skills/.", Mend: "A skill was moved up to skills/NAME/.",
	}
)

// exceeded lists the limits that an upload is over.
func exceeded(upload format.Upload) (rules []*format.Rule, messages []string) {
	over := func(rule *format.Rule, what string, has, most int, spell func(int) string) {
		if has > most {
			rules = append(rules, rule)
			messages = append(messages, "Agentfy refuses "+what+" of more than "+spell(most)+", and this has "+spell(has)+". Omit conversations, documents or skills.")
		}
	}
	over(uploadTooLarge, "an upload", upload.PackedSize, largestUpload, limit.Size)
	over(unpackedTooLarge, "an unpacked size", upload.Size, largestUnpacked, limit.Size)
	over(tooManyEntries, "a package", upload.Entries, mostEntries, func(n int) string { return limit.Count(n) + " entries" })
	return rules, messages
}

func sizeWarning(upload format.Upload) string {
	_, messages := exceeded(upload)
	return strings.Join(messages, " ")
}

func check(src *format.Source, v *format.Verdict) {
	f := workspace.Of(src)
	v.Creates = map[string]int{"agents": 1, "access entries": len(slices.Collect(f.File(workspace.Access).Get("users").Members()))}
	v.Warn(unverified)
	rules, messages := exceeded(src.Upload)
	for i, rule := range rules {
		v.FaultSaying(messages[i], rule, document.Value{}, "")
	}
	// Any export packs the folder anew, so there is nothing to patch.
	if src.Upload.Outside > 0 && src.Upload.PackedSize > 0 {
		v.Fault(outsideFolder, document.Value{}, "", document.Patch{})
	}
	if src.Upload.Sidecars > 0 {
		v.Warn("macOS added files of its own, whose NUL bytes Agentfy may refuse. Exporting leaves them out.")
	}
	f.CheckNames(v, workspace.Soul, workspace.Agents, workspace.User, workspace.Memory, workspace.Heartbeat, workspace.Config, workspace.Access, workspace.Cron)
	f.CheckSkills(v, workspace.DotAgent)
	f.CountMemories(v)
	checkDepthOfSkills(f, v)
	checkLimits(f, v)
	for _, doc := range src.Docs {
		checkFile(doc, v)
	}
	checkSessions(f, v)
	v.Creates["secret names"] = 0
	for _, file := range f.Under(workspace.Secrets) {
		v.Creates["secret names"] += len(slices.Collect(workspace.SecretsIn(file).Children()))
	}
	if managed := f.File(workspace.Config).Get("managedFiles"); !managed.Exists() || !managed.IsEmpty() {
		v.Warn("The runtime overwrites SOUL.md from its template at every start, unless agent.config.json has \"managedFiles\": [].")
	}
}

// checkFile checks what goes into the database. Skills' assets go to file storage.
func checkFile(doc *document.Doc, v *format.Verdict) {
	isData := doc.Path == workspace.Config || strings.HasPrefix(doc.Path, "data/")
	if !isData && !strings.HasSuffix(doc.Path, "/"+agent.SkillFile) && !strings.HasPrefix(doc.Path, workspace.Notes) &&
		(strings.Contains(doc.Path, "/") || !strings.HasSuffix(doc.Path, ".md")) {
		return
	}
	if isData && doc.Malformed != nil && !strings.HasSuffix(doc.Path, invalidEnding) {
		v.FaultSaying(refusal.From(doc.Malformed).Message, malformedJSON, doc.Root(), "", document.Rename(doc.Root(), doc.Path+invalidEnding))
	} else if doc.HasByteOrderMark() && (isData || !strings.HasPrefix(string(doc.Bytes()[:2]), "\xef")) {
		v.Fault(format.ByteOrderMark, doc.Root(), "", document.Resave(doc))
	}
	v.CheckFlaws(doc, document.NUL|document.LoneSurrogate)
}

func checkDepthOfSkills(f workspace.Folder, v *format.Verdict) {
	folders, owner := f.SkillFolders()
	var names agent.Names
	for folder := range folders {
		names.Claim(folder, "")
	}
	moved, fixes := map[string]string{}, map[string][]document.Patch{}
	var order []string
	for name, file := range f.Under(workspace.Skills) {
		folder := owner(name)
		if !strings.Contains(folder, "/") {
			continue
		}
		if moved[folder] == "" {
			moved[folder], order = names.Claim(strings.ReplaceAll(folder, "/", "-"), ""), append(order, folder)
		}
		fixes[folder] = append(fixes[folder], document.Rename(file, workspace.Skills+moved[folder]+name[len(folder):]))
	}
	for _, folder := range order {
		v.Fault(nestedSkill, folders[folder], "", fixes[folder]...)
	}
}

var eventTypes = []string{"user", "assistant", "tool_call", "tool_result", "summary"}

func checkSessions(f workspace.Folder, v *format.Verdict) {
	v.Creates["threads"], v.Creates["messages"] = 0, 0
	for name, session := range f.Under(workspace.Sessions) {
		if !session.Doc().IsLines() {
			continue
		}
		v.Creates["threads"]++
		ids, latest, imported := map[string]bool{}, int64(0), 0
		for event := range session.Elements() {
			newID := func() []byte {
				return document.Quote(uuid.NewSHA1(uuid.NameSpaceURL, slices.Concat([]byte(name+strconv.Itoa(event.Ordinal())), event.Raw())).String())
			}
			if event.Kind() != document.Object {
				v.Fault(brokenLine, event, "", document.Replace(event, document.Make(func(out *document.Builder) {
					out.Key("id").Raw(newID()).Key("type").String("system").Key("ts").Int(latest)
					out.Key("data").Object(func() { out.Key("original_line").String(string(event.Raw())) })
				})))
				continue
			}
			if id := event.Get("id").Text(); id == "" || ids[id] {
				v.Fault(badEventID, event, "id", format.Override(event, "id", newID())...)
			} else {
				ids[id] = true
			}
			latest = checkTimestamp(event, "ts", latest, v)
			if slices.Contains(eventTypes, string(event.Get("type").Bytes())) {
				imported++
			}
		}
		v.Creates["messages"] += imported
	}
	for user := range f.File(workspace.Access).Get("users").Members() {
		for _, name := range []string{"createdAt", "activatedAt"} {
			if user.Get(name).IsSet() {
				checkTimestamp(user, name, 0, v)
			}
		}
	}
}

// checkTimestamp returns the time that the member has, or will have once mended.
func checkTimestamp(record document.Value, name string, before int64, v *format.Verdict) int64 {
	// PostgreSQL begins in 4713 BC, and JavaScript's dates end before PostgreSQL's do.
	const earliest, latest = -210_866_803_200_000, 8_640_000_000_000_000
	stated := record.Get(name)
	if number, ok := stated.Number(); ok && number >= earliest && number <= latest {
		return int64(number)
	}
	mended := cmp.Or(int64(agent.TimeOf(stated)), before)
	v.Fault(badTimestamp, record, name, format.Override(record, name, strconv.AppendInt(nil, mended, 10))...)
	return mended
}
