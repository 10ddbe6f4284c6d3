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
	badFrontmatter = map[Runtime]*format.Rule{
		DotAgent: {Code: "invalid_frontmatter", Mend: frontmatterMended},
		OpenClaw: {Code: "invalid_frontmatter", Mend: frontmatterMended, Advisory: true}, // older releases read it line by line
	}
)

const (
	largestSkill  = 256_000
	skillTooLarge = "OpenClaw skips a skill whose SKILL.md has more than 256,000 bytes. Move text into other files of the skill."
)

func (r Runtime) refuses(frontmatter skill.Frontmatter) bool {
	return frontmatter.Mended != nil && (r != OpenClaw || !frontmatter.Forgiven)
}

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
func (f Folder) CheckSkills(v *format.Verdict, runtime Runtime) {
	folders, _ := f.SkillFolders()
	v.Creates["skills"] = len(folders)
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		file := folders[folder]
		frontmatter, name := skill.Parse(file.Bytes()), file.Doc().Path
		switch fault := "The frontmatter of " + name + " " + frontmatter.Fault; {
		case runtime.refuses(frontmatter):
			v.FaultSaying(fault+", so the runtime silently skips this skill.", badFrontmatter[runtime], file, "", document.Replace(file, frontmatter.Mended))
		case frontmatter.Mended != nil:
			v.Warn("%s. OpenClaw makes allowance for that; other runtimes skip the skill.", fault)
		case frontmatter.Description == "" && runtime == OpenClaw:
			v.Warn("%s has no description, so OpenClaw skips the skill.", name)
		case frontmatter.Description == "":
			v.Warn("%s has no description, so the agent cannot tell when to use it.", name)
		}
		if runtime == OpenClaw && file.Length() > largestSkill {
			v.Warn("%s: %s", name, skillTooLarge)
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
