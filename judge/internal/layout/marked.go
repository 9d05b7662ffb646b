package layout

// IsProblem reports whether a folder has what only a problem's folder has, such as its settings.
func IsProblem(dir string) bool {
	_, how := detect(dir)
	return how == marked
}
