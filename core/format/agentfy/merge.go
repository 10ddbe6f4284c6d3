package agentfy

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/workspace"
)

// merge is the importer's upsert. The natural keys are a skill's name, an
// event's or a job's id, a user's id, a secret's name, and otherwise the path.
func merge(older, newer *format.Source) []*document.Doc {
	files := map[string]*document.Doc{}
	replacedSkills, _ := workspace.Of(newer).SkillFolders()
	_, skillOf := workspace.Of(older).SkillFolders()
	for _, doc := range older.Docs {
		if name, inSkills := strings.CutPrefix(doc.Path, workspace.Skills); !inSkills || !replacedSkills[skillOf(name)].Exists() {
			files[doc.Path] = doc
		}
	}
	for _, doc := range newer.Docs {
		files[doc.Path] = mergeFile(files[doc.Path], doc)
	}
	var merged []*document.Doc
	for _, doc := range files {
		merged = append(merged, doc)
	}
	slices.SortFunc(merged, func(a, b *document.Doc) int { return strings.Compare(a.Path, b.Path) })
	return merged
}

func mergeFile(older, newer *document.Doc) *document.Doc {
	if older == nil {
		return newer
	}
	var patches []document.Patch
	switch into, from := older.Root(), newer.Root(); {
	case into.Kind() != from.Kind() || into.Kind() >= document.Text:
		return newer
	case older.Path == workspace.Cron, strings.HasPrefix(older.Path, workspace.Sessions):
		patches = upsert(into, from)
	case strings.HasPrefix(older.Path, workspace.Secrets):
		if into, from = workspace.SecretsIn(into), workspace.SecretsIn(from); into.Kind() != from.Kind() {
			return newer
		}
		patches = upsert(into, from)
	case older.Path == workspace.Access && into.Get("users").Kind() == document.Object:
		patches = upsert(into.Get("users"), from.Get("users"))
		for member := range from.Members() {
			if name := string(member.Name()); name != "users" {
				patches = append(patches, document.Set(into, name, member.Raw()))
			}
		}
	default:
		return newer
	}
	return document.Apply([]*document.Doc{older}, patches)[0]
}

// upsert replaces each child of into that from has too, and adds the others.
func upsert(into, from document.Value) (patches []document.Patch) {
	key := func(child document.Value) string {
		if into.Kind() == document.Object {
			return string(child.Name())
		}
		return string(child.Get("id").Or(child.Get("key"), child.Get("name"), child).Raw())
	}
	// Children that share a key are matched in order.
	existing := map[string][]document.Value{}
	for child := range into.Children() {
		existing[key(child)] = append(existing[key(child)], child)
	}
	for child := range from.Children() {
		switch twins := existing[key(child)]; {
		case child.Kind() == document.Text: // the importer takes no broken line
		case len(twins) > 0:
			existing[key(child)] = twins[1:]
			patches = append(patches, document.Replace(twins[0], child.Raw()))
		case into.Kind() == document.Object:
			patches = append(patches, document.Add(into, key(child), child.Raw()))
		default:
			patches = append(patches, document.Append(into, child.Raw()))
		}
	}
	return patches
}
