// Package problems carries this folder into the judge binary, for judge init.
// It is not part of the public API.
package problems

import "embed"

// Files holds the bundled problems, a folder each, and this file.
//
//go:embed *
var Files embed.FS
