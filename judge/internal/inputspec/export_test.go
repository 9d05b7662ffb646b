package inputspec

// These serve inferred_test.go, which must be outside the package in order to import infer.

var (
	Sources        = formats
	SomeSources    = someFormats
	Rounds         = rounds
	MustParse      = mustParse
	MustGenerate   = mustGenerate
	MustValidate   = mustValidate
	CheckedShrink  = shrink
	ArbitraryFault = arbitraryFault
	Briefly        = briefly
)

func RandomSource(seed uint64) string {
	c := &composer{random: random{seed}}
	return "n: 1..30\n" + c.block([]string{"n"}, 0)
}

// RefusedByOwnRules returns a sample that breaks the rules learned from the samples, or nil.
func RefusedByOwnRules(f *Spec, samples [][]byte) []byte {
	learned := learnRules(f, samples)
	for _, sample := range samples {
		if doc := new(document); f.read(sample, doc) != nil || !learned.admit(doc) {
			return append([]byte{}, sample...)
		}
	}
	return nil
}
