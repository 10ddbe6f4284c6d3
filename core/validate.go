package core

import (
	"context"

	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/scan"
)

// A Validation is the verdict that the format's own importer would give.
type Validation struct {
	// Valid is set if it takes the file as it is, and loses nothing.
	Valid bool `json:"valid"`
	// Problems are the first 1,000 of ProblemCount.
	Problems     []format.Problem `json:"problems"`
	ProblemCount int              `json:"problemCount"`
	// Warnings are true of the file, but no reason to refuse it.
	Warnings []string `json:"warnings"`
	// Creates counts what an import would create, under the importer's names.
	Creates map[string]int `json:"creates"`
	// Credentials are the names to enter after an import.
	Credentials []string `json:"credentials"`
	// EstimatedBytes is the size that Eliza's own estimate gives the agent.
	EstimatedBytes int `json:"estimatedBytes,omitzero"`
	// Namespace is where aistack's import files the memories.
	Namespace string `json:"namespace,omitzero"`
}

// Validate applies the rules and limits of the format's importer.
func (b *Bundle) Validate(ctx context.Context) (Validation, error) {
	if err := ctx.Err(); err != nil {
		return Validation{}, refuse(err, b.mask)
	}
	verdict := b.verdict()
	v := Validation{
		Problems: verdict.Problems(), ProblemCount: verdict.Count(), Warnings: maskAll(verdict.Warnings, b.mask),
		Creates: verdict.Creates, Credentials: b.summary.Credentials, EstimatedBytes: verdict.EstimatedBytes, Namespace: verdict.Namespace,
	}
	for i := range v.Problems {
		p := &v.Problems[i]
		p.File, p.Path, p.Message = b.mask(p.File), b.mask(p.Path), b.mask(p.Message)
	}
	if b.format.Sealed && !b.sealed {
		v.ProblemCount++
		v.Problems = append(v.Problems, format.Problem{
			Code: "not_encrypted", Message: "This is a bare payload. The importer takes only an encrypted archive.", Mendable: true,
		})
	}
	v.Valid = v.ProblemCount == 0
	return v, nil
}

// Scan looks for secrets, personal data and risky content.
func (b *Bundle) Scan(ctx context.Context) (scan.Result, error) {
	result, err := b.scanner.Findings(ctx, b.model)
	if err != nil {
		return scan.Result{}, refuse(err, b.mask)
	}
	return result, nil
}
