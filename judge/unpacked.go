package main

import (
	"reflect"

	"cairn/judge/internal/display"
)

// showAll names the paths into zips in the text of a report.
func showAll(v reflect.Value, names display.Names) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(names.Text(v.String()))
		}
	case reflect.Pointer:
		showAll(v.Elem(), names)
	case reflect.Slice:
		for i := range v.Len() {
			showAll(v.Index(i), names)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				showAll(value, names)
			}
		}
	}
}
