package statement

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

const (
	mostPictures = 200
	// largestPictures bounds those of one statement together, each as often as it is shown.
	largestPictures = 32 << 20
)

var (
	pictureTypes = map[string]string{
		".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml",
	}
	embedded  = memo.Regexp(`^data:image/[\w+]+[;,]`)
	activeSVG = memo.Regexp(`(?i)<script|\son[a-z]+\s*=|javascript:|` +
		`(?:href\s*=\s*["']|url\(\s*["']?)\s*(?:https?:|file:|//)`)
)

// findPictures notes each picture's file.
func (d *Document) findPictures() (faults []error) {
	var total int64
	for i, n := range d.pictures {
		if i == mostPictures {
			return append(faults, fault.At(d.placeOf(n.from), "there are over %d images: use fewer", mostPictures))
		}
		if embedded().MatchString(n.text) {
			total += int64(len(n.text))
		} else if path, size, wrong := d.locate(n.text); wrong != "" {
			faults = append(faults, fault.At(d.placeOf(n.from), "the image %.80s %s", n.text, wrong))
		} else {
			n.made, total = path, total+size
		}
		if total > largestPictures {
			return append(faults, fault.At(d.placeOf(n.from), "the images come to over %dMB: make them smaller",
				largestPictures>>20))
		}
	}
	return faults
}

// Pictures returns the pictures' files, by their paths from the statement's folder.
func (d *Document) Pictures() (files map[string]string, faults []error) {
	faults, files = d.findPictures(), map[string]string{}
	for _, n := range d.pictures {
		if address, err := filepath.Rel(filepath.Dir(d.path), n.made); n.made != "" && err == nil {
			files[address] = n.made
		}
	}
	return files, faults
}

// locate returns the file at an address, or else what is wrong with it.
func (d *Document) locate(address string) (path string, size int64, wrong string) {
	address = unescape([]byte(address))
	if strings.Contains(address, "://") || strings.HasPrefix(address, "//") {
		return "", 0, "is not in the package: save it beside the statement, and give its name"
	}
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	path = filepath.Join(filepath.Dir(d.path), address)
	below, _ := filepath.Rel(d.dir, path)
	extension := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	switch {
	case filepath.IsAbs(address) || !filepath.IsLocal(address) && !filepath.IsLocal(below):
		return "", 0, "is outside the problem's folder: copy it there"
	case pictureTypes[extension] == "":
		return "", 0, "is of a kind that cannot be shown: convert it to PNG, JPEG or SVG"
	case err != nil || userfile.Check(path) != nil:
		return "", 0, "does not exist: add it, or correct its name"
	case !staysIn(d.dir, path):
		return "", 0, "is a link that leads out of the problem's folder, or to no image: put a copy in its place"
	}
	if extension == ".svg" {
		if data, _ := userfile.ReadStart(path, largestPictures); activeSVG().Match(data) {
			return "", 0, "has a script or refers to another site: remove that"
		}
	}
	return path, info.Size(), ""
}

// staysIn reports whether a path, with links followed, keeps its extension and is in dir.
func staysIn(dir, path string) bool {
	resolve := func(path string) string {
		absolute, _ := filepath.Abs(path)
		real, _ := filepath.EvalSymlinks(absolute)
		return real
	}
	below, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(below) && filepath.Ext(below) == filepath.Ext(path)
}

// dataURL returns an address that holds the whole picture.
func dataURL(n *node) (string, error) {
	if n.made == "" {
		return n.text, nil
	}
	data, err := userfile.ReadStart(n.made, largestPictures)
	mediaType := pictureTypes[strings.ToLower(filepath.Ext(n.made))]
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), err
}
