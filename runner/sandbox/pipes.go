package sandbox

// A pipeStock has a worker's output pipes. Making and closing them is a fortieth
// of a tiny run, so it is done while the worker starts a program.
type pipeStock struct {
	fresh [][2]int
	used  []int // the reading ends of the latest run
}

func (s *pipeStock) take() ([2]int, error) {
	if len(s.fresh) == 0 {
		return outputPipe()
	}
	pipe := s.fresh[len(s.fresh)-1]
	s.fresh = s.fresh[:len(s.fresh)-1]
	return pipe, nil
}

// renew takes charge of a run's reading ends, closes those of the run before,
// and makes as many pipes for the next. If it cannot, take reports why.
func (s *pipeStock) renew(reading ...int) {
	closeAll(s.used...)
	s.used = append(s.used[:0], reading...)
	for range reading {
		if pipe, err := outputPipe(); err == nil {
			s.fresh = append(s.fresh, pipe)
		}
	}
}

func (s *pipeStock) close() {
	closeAll(s.used...)
	for _, pipe := range s.fresh {
		closeAll(pipe[:]...)
	}
	*s = pipeStock{}
}
