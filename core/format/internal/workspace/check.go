package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/skill"
)

var (
	miscasedName = &format.Rule{
		Code: "file_name_case", Message: "The runtime looks for this file in another letter case, and will not find it on Linux.",
		Mend: "A file's name was put in the letter case that the runtime expects.",
	}
	caseCollision = &format.Rule{
		Code: "names_differ_in_case", Message: "Two files' names differ only in letter case, so on macOS and Windows one overwrites the other.",
		Mend: "Of two files whose names differ only in letter case, one was renamed.", Advisory: true,
	}
	badFrontmatter = &format.Rule{
		Code: "invalid_frontmatter", Message: "The frontmatter is not valid YAML, so the runtime silently skips this skill.", Mend: frontmatterMended,
	}
)

// CheckNames faults the files that the runtime would not find, of those it reads.
func (f Folder) CheckNames(v *format.Verdict, read ...string) {
	for _, name := range read {
		if file := f.File(name); file.Exists() && file.Doc().Path != name {
			v.Fault(miscasedName, file, "", document.Rename(file, name))
		}
	}
	paths := map[string]bool{}
	for _, doc := range f.docs {
		paths[doc.Path] = true
	}
	folders, _ := f.SkillFolders()
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if file, name := folders[folder], Skills+folder+"/"+agent.SkillFile; !paths[name] {
			v.Fault(miscasedName, file, "", document.Rename(file, name))
		}
	}
	var names agent.Names
	var later []*document.Doc
	for _, exact := range []bool{true, false} { // the names that the runtime reads have first claim
		for _, doc := range f.docs {
			if slices.Contains(read, doc.Path) == exact && names.Claim(doc.Path, "") != doc.Path {
				later = append(later, doc)
			}
		}
	}
	for _, doc := range later {
		v.Fault(caseCollision, doc.Root(), "", document.Rename(doc.Root(), names.Claim(stem(doc.Path), path.Ext(doc.Path))))
	}
}

// CheckSkills counts the skills, and checks their frontmatter.
func (f Folder) CheckSkills(v *format.Verdict, strictYAML bool) {
	folders, _ := f.SkillFolders()
	v.Creates["skills"] = len(folders)
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		file := folders[folder]
		switch frontmatter := skill.Parse(file.Bytes()); {
		case frontmatter.Mended != nil && strictYAML:
			v.Fault(badFrontmatter, file, "", document.Replace(file, frontmatter.Mended))
		case frontmatter.Mended != nil:
			v.Warn("The frontmatter of %s is not valid YAML. OpenClaw reads it line by line; other runtimes skip the skill.", file.Doc().Path)
		case frontmatter.Description == "":
			v.Warn("%s has no description, so the agent cannot tell when to use it.", file.Doc().Path)
		}
	}
}

// CountMemories counts the curated file and the notes.
func (f Folder) CountMemories(v *format.Verdict) {
	v.Creates["curated memories"], v.Creates["daily notes"] = len(f.Instructions(Memory)), 0
	for name := range f.Under(Notes) {
		if strings.HasSuffix(name, ".md") {
			v.Creates["daily notes"]++
		}
	}
}
