package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/internal/grow"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/report"
)

// A Rule is one way in which an importer fails.
type Rule struct {
	Code string
	// Message says what is wrong and what the importer does about it.
	Message string
	// Mend says what the fix does, for the report.
	Mend string
	// Drops is set if the fix removes something instead of changing it.
	Drops bool
	// Tolerated is set if the file is written all the same, with a warning.
	Tolerated bool
	// Advisory is set if only some versions of the importer mind. The fault is
	// mended all the same, but is a warning and leaves the file valid.
	Advisory bool
}

// A Problem is one fault, at one place.
type Problem struct {
	Code     string `json:"code"`
	File     string `json:"file,omitempty"`
	Path     string `json:"path"`
	Message  string `json:"message"`
	Mendable bool   `json:"mendable"`
}

// Place is where the problem stands.
func (p Problem) Place() document.Place { return document.Place{File: p.File, Path: p.Path} }

// String is the message, after the place if there is one.
func (p Problem) String() string { return strings.TrimPrefix(p.Place().String()+": "+p.Message, ": ") }

// MaxProblems is how many problems are listed; all are counted and mended.
const MaxProblems = 1000

var tooManyProblems = &Rule{Code: "too_many_problems"}

// Judge runs the format's check, and stops it once it has found more faults than limits allow.
func (f *Format) Judge(src *Source) (verdict *Verdict) {
	verdict = &Verdict{mayFind: src.Limits.Problems()}
	defer func() {
		if cause := recover(); cause == tooManyProblems {
			stopped := fault{rule: tooManyProblems, message: "The check stopped after " + limit.Count(src.Limits.Problems()) + " faults."}
			verdict.listed = slices.Insert(verdict.listed[:min(len(verdict.listed), MaxProblems-1)], 0, stopped)
			verdict.count, verdict.blocker, verdict.fixes = verdict.count+1, &stopped, nil
		} else if cause != nil {
			panic(cause)
		}
	}()
	f.Check(src, verdict)
	return verdict
}

// A Verdict collects what an importer would make of a file.
type Verdict struct {
	// Creates counts what an import would create, under the importer's names.
	Creates map[string]int
	// Warnings are true of the file but no reason to refuse it.
	Warnings []string
	// EstimatedBytes and Namespace are for the formats that have them.
	EstimatedBytes int
	Namespace      string

	count   int
	mayFind int
	listed  []fault
	blocker *fault
	fixes   []document.Patch
	mended  []tally

	stashed    []document.Value
	stashPlace string
}

type fault struct {
	rule     *Rule
	at       document.Value
	member   string
	message  string
	mendable bool
}

type tally struct {
	rule  *Rule
	count int
}

// Fault records that a value breaks a rule, and the patches that mend it. With
// member, the fault is in that member of the value, which may be absent.
func (v *Verdict) Fault(rule *Rule, at document.Value, member string, fix ...document.Patch) {
	v.FaultSaying(rule.Message, rule, at, member, fix...)
}

// FaultSaying is [Verdict.Fault] with a more exact message.
func (v *Verdict) FaultSaying(message string, rule *Rule, at document.Value, member string, fix ...document.Patch) {
	if v.mayFind--; v.mayFind < 0 {
		panic(tooManyProblems) // leaves the loops of whichever check this is, for [Format.Judge]
	}
	found := fault{rule, at, member, message, len(fix) > 0}
	if rule.Advisory {
		v.warn(message)
	} else if v.count++; len(v.listed) < MaxProblems {
		v.listed = append(v.listed, found)
	}
	if !found.mendable {
		if v.blocker == nil && !rule.Tolerated && !rule.Advisory {
			v.blocker = new(found)
		}
		return
	}
	v.fixes = grow.Append(v.fixes, fix...)
	i := slices.IndexFunc(v.mended, func(t tally) bool { return t.rule == rule })
	if i < 0 {
		i, v.mended = len(v.mended), append(v.mended, tally{rule: rule})
	}
	v.mended[i].count++
}

// Foresee lists the faults that check finds in the file as it will be once the
// fixes so far are made. Their own fixes wait for the next round.
func (v *Verdict) Foresee(check func(*Verdict)) {
	later := Verdict{mayFind: v.mayFind}
	check(&later)
	v.count += later.count
	v.listed = append(v.listed, later.listed[:min(len(later.listed), MaxProblems-len(v.listed))]...)
}

// Warn adds a warning, once.
func (v *Verdict) Warn(format string, args ...any) { v.warn(fmt.Sprintf(format, args...)) }

func (v *Verdict) warn(warning string) {
	if len(v.Warnings) < MaxProblems && !slices.Contains(v.Warnings, warning) {
		v.Warnings = append(v.Warnings, warning)
	}
}

// Count is the number of faults.
func (v *Verdict) Count() int { return v.count }

// Fixes returns the patches that mend the faults.
func (v *Verdict) Fixes() []document.Patch { return v.fixes }

// Problems returns the first [MaxProblems] faults.
func (v *Verdict) Problems() []Problem { return problems(v.listed) }

// Blocker returns the first fault that has no mend and rules out writing.
func (v *Verdict) Blocker() (Problem, bool) {
	if v.blocker == nil {
		return Problem{}, false
	}
	return problems([]fault{*v.blocker})[0], true
}

func problems(faults []fault) []Problem {
	values := make([]document.Value, len(faults))
	for i, f := range faults {
		values[i] = f.at
	}
	list := make([]Problem, len(faults))
	places := document.Places(values)
	for i, f := range faults {
		place := places[i]
		path := strings.Trim(place.Path+"."+f.member, ".")
		list[i] = Problem{f.rule.Code, place.File, path, f.message, f.mendable}
	}
	return list
}

// ReportMends adds what the fixes do to a report.
func (v *Verdict) ReportMends(into *report.Report) {
	items := map[*Rule]*report.Item{}
	for _, t := range v.mended {
		outcome := report.Changed
		if t.rule.Drops {
			outcome = report.Dropped
		}
		items[t.rule] = into.Add("repairs", outcome, t.count, t.rule.Mend)
	}
	for i, problem := range v.Problems() {
		if item := items[v.listed[i].rule]; item != nil && problem.Mendable {
			item.Path(problem.Place().Pattern())
		}
	}
	if v.stashPlace != "" {
		into.Add("repairs", report.Changed, len(v.stashed), "What a repair removed or replaced is kept in "+v.stashPlace+".")
	}
}
