package grade

import (
	"context"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

// Inquiry is the old name of [Job].
type Inquiry = Job

// Inquire is the old name of [Grader.OpenJob].
func (g *Grader) Inquire(ctx context.Context, p *problem.Problem, code lang.Code, name string, limits config.Limits) (*Job, error) {
	return g.OpenJob(ctx, p, code, name, limits)
}
