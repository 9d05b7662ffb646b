// Package solutions carries this folder into the judge binary, for judge init.
// It is not part of the public API.
package solutions

import "embed"

// Files holds the sample contestants, a folder each, and this file.
//
//go:embed *
var Files embed.FS
