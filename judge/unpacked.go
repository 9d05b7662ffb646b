package main

import (
	"path/filepath"
	"reflect"
	"strings"

	"cairn/judge/internal/userfile"
)

// A problem in a zip is read from the cache. Users know its files by the zip's
// name, as in pkg.zip/data/secret/1.in, and this file translates between the two.

// unpacked has the zips that the command has loaded, by their problems' folders.
// It is filled before any work starts.
var unpacked = map[string]string{}

// shown replaces the paths into unpacked zips in a text.
func shown(s string) string {
	for dir, zip := range unpacked {
		s = strings.ReplaceAll(s, dir, zip)
	}
	return s
}

// insideZip returns the file that a path into a loaded zip stands for, or "".
func insideZip(path string) string {
	for dir, zip := range unpacked {
		if below, ok := strings.CutPrefix(filepath.Clean(path), zip+"/"); ok && userfile.Exists(filepath.Join(dir, below)) {
			return filepath.Join(dir, below)
		}
	}
	return ""
}

// showAll applies shown to the text of a report. What JSON leaves out is spared,
// as it has the files that are yet to be read.
func showAll(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(shown(v.String()))
		}
	case reflect.Pointer:
		showAll(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			showAll(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				showAll(value)
			}
		}
	}
}
