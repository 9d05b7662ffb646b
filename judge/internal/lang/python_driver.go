package lang

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// This file finds the module that a Python driver imports, and keeps the author's own
// tests out of the output.

// pythonLibrary is sys.stdlib_module_names, and the packages that judges often have.
const pythonLibrary = `
	abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect
	builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
	concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm
	decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput
	fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq
	hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3
	linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt
	multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib
	pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd
	py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy
	sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd
	sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau
	symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit
	tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata
	unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp
	zipfile zipimport zlib zoneinfo __future__ __main__ _thread matplotlib networkx numpy pandas pytest scipy
	sortedcontainers sympy`

var (
	pythonImport = memo.Regexp(`(?m)(^|[;:]|^[ \t]+)[ \t]*(?:from[ \t]+(\pL[\pL\pN_.]*)[ \t]+)?import\b(` +
		importedNames + `)`)
	importedAs = memo.Regexp(`([\pL_][\pL\pN_.]*|\*)(?:\s+as\s+([\pL\pN_]+))?`)
	// namedInString matches a module that is loaded by a call.
	namedInString = memo.Regexp(`\b(?:import_module|__import__|run_module)\(\s*["']([\w.]+)["']|["'](\w+)\.py["']`)
	importsAll    = memo.Regexp(`\bimport\s*\*|\b(exec|globals|__getattr__)\b`)
)

func pythonNeeds(f file, _ []file) (needs []need) {
	add := func(module string, uses, requires []string) {
		top, _, _ := strings.Cut(module, ".")
		n := moduleNeed(strings.ReplaceAll(module, ".", "/"), ".py")
		n.library, n.uses, n.requires = slices.Contains(strings.Fields(pythonLibrary), top), uses, requires
		needs = append(needs, n)
	}
	rest := pythonImport().ReplaceAllString(f.outline.code, "")
	for _, statement := range pythonImport().FindAllStringSubmatch(f.outline.code, -1) {
		var taken []string
		for _, item := range importedAs().FindAllStringSubmatch(statement[3], -1) {
			if statement[2] != "" {
				taken = append(taken, item[1])
				continue
			}
			var uses []string // "" where the module is used as a whole
			use := regexp.MustCompile(`\b` + regexp.QuoteMeta(cmp.Or(item[2], item[1])) + `\b\.?(\w*)`)
			for _, match := range use.FindAllStringSubmatch(rest, -1) {
				uses = append(uses, match[1])
			}
			add(item[1], uses, nil)
		}
		if isSure := strings.HasPrefix(statement[0], "from"); isSure {
			add(statement[2], taken, taken)
		} else if taken != nil {
			add(statement[2], taken, nil)
		}
	}
	for _, match := range namedInString().FindAllStringSubmatch(f.outline.text, -1) {
		add(match[1]+match[2], nil, nil)
	}
	return needs
}

// quietImport is the __init__.py of a package named like the author's module, which
// Python takes in its place. It moves the descriptor, as the module may keep sys.stdout.
const quietImport = `# Loads the module of this name. What that prints meanwhile goes to standard error.
def _load():
    import os, sys
    module = globals()
    del module["_load"]
    path = module["__file__"] = os.path.dirname(module["__file__"]) + ".py"
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    sys.stdout.flush()
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        eval(code, module)
    finally:
        sys.stdout.flush()
        os.dup2(output, 1)
        os.close(output)
_load()
`

// suit refuses a module that lacks what every test needs, as a linker would. A driver that
// takes nothing from a module imports it to run it, so then what it prints is output.
func (pythonRules) suit(j *joint) error {
	acts := func(f file) bool { return hasOutline(f) && !j.syntax().OnlyDefines(f.outline.text) }
	for _, n := range j.needs {
		at := slices.IndexFunc(j.own, func(f file) bool { return f.name == n.file })
		if at < 0 {
			continue
		}
		module := j.own[at].outline
		for _, name := range n.requires {
			if name != "*" && !slices.Contains(module.Names(), name) && !importsAll().MatchString(module.code) {
				j.includedCode.unmet = Snag{j.driver.name, name}
				return refusal(doesNotDefine(name))
			}
		}
		loader := path.Join(n.folder, "__init__.py")
		if n.uses != nil && slices.ContainsFunc(j.own, acts) && !isTaken(j.own, n.folder) {
			j.own = append(j.own, file{name: loader, data: []byte(quietImport)})
		}
	}
	return nil
}
