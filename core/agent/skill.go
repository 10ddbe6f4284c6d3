package agent

import (
	"cmp"
	"strings"
)

// TakeSkillAsText passes on each of a skill's text files, for a target that
// has no skills but can store text.
func (c *Conversion) TakeSkillAsText(skill *Skill, each func(title, text string)) {
	name := cmp.Or(OneLine(c.Take(skill.Name)), "skill")
	for _, file := range skill.Files {
		switch {
		case file.Content.IsBinary():
			c.DropValues("skill files", "The target holds only text.", file.Content.Value()).Name(name + "/" + file.Path)
		case strings.EqualFold(file.Path, SkillFile):
			each(name, c.Take(file.Content))
		default:
			each(name+"/"+file.Path, c.Take(file.Content))
		}
	}
	if !skill.URL.IsEmpty() {
		each(name+" (source)", "This skill is published at "+c.Take(skill.URL))
	}
}
