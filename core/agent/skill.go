package agent

import (
	"cmp"
	"strings"
)

// TakeSkillAsText passes on each of a skill's text files, for a target that
// has no skills but can store text.
func (c *Conversion) TakeSkillAsText(skill *Skill, each func(title string, text Text)) {
	name := cmp.Or(c.takeRepeatedName(skill.Name, "names of skills"), "skill")
	for _, file := range skill.Files {
		switch {
		case file.Content.IsBinary():
			c.DropValues("skill files", "The target holds only text.", file.Content.Value()).Name(name + "/" + file.Path)
		case strings.EqualFold(file.Path, SkillFile):
			each(name, file.Content)
		default:
			each(name+"/"+file.Path, file.Content)
		}
	}
	if !skill.URL.IsEmpty() {
		each(name+" (source)", Made("This skill is published at "+c.Take(skill.URL)))
	}
}
