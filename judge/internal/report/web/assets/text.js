// Sources, inputs and outputs, with their invisible characters shown.

// A byte that is not UTF-8 arrives as this code point plus its value.
const byteBase = 0x10ff00;
const invisible =
  /([^\P{Cc}\t\n]|[^\P{Zs} ]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u{10ff80}-\u{10ffff}])/u;

/** @param {string} character */
function escapeOf(character) {
  const code = character.codePointAt(0) ?? 0;
  /** @type {(n: number, width: number) => string} */
  const hex = (n, width) => n.toString(16).toUpperCase().padStart(width, '0');
  if (character === '\r') return '\\r';
  return code < 0x80 || code >= byteBase ? `\\x${hex(code & 0xff, 2)}` : `U+${hex(code, 4)}`;
}

/**
 * @param {string} text
 * @param {boolean} [spacing] Also marks spaces and tabs, which stay as they are for copying.
 * @returns {Leaf[]}
 */
function visible(text, spacing) {
  return text.split(invisible).flatMap(/** @returns {Leaf[]} */ (part, i) => {
    if (i % 2) return [el('span', 'escape', escapeOf(part))];
    if (!spacing) return [part];
    return part.split(/([ \t])/).map((piece, j) => j % 2 ? el('span', piece === ' ' ? 'space' : 'tab', piece) : piece);
  });
}

/** @type {(label: string, ...children: Child[]) => HTMLElement} */
const codeBox = (label, ...children) =>
  el('div', {class: 'code', tabindex: 0, role: 'group', 'aria-label': label}, ...children);

/** @type {(label: string, text: string) => HTMLElement} */
const messageBox = (label, text) => codeBox(label, el('pre', {}, visible(text)));

/** @param {number} n */
const numberedLine = n => el('div', {class: 'line', 'data-line': n});

/** @param {Listing} file */
function sourceBox(file) {
  const text = stored(file.text) ?? '';
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  const whyCut = text ? 'The rest is left out.' : 'Not shown: it is not text, or the program is too large.';
  const note = file.cut ? whyCut : !text && 'The file is empty.';
  return el('figure', 'source', el('figcaption', {}, el('bdi', {}, file.name)),
    codeBox(file.name, lines.map((line, i) => fill(numberedLine(i + 1), {}, visible(line))),
      note && el('p', 'aside', note)));
}

/**
 * @param {string} label
 * @param {Excerpt} excerpt
 * @param {string} [kind] The class of a side of a comparison, whose white space is shown.
 */
function excerptBox(label, excerpt, kind) {
  const lines = [numberedLine(excerpt.line)];
  const write = (/** @type {string} */ text, /** @type {boolean} */ marked) => {
    for (const piece of text.match(/[^\n]*\n|[^\n]+/g) ?? (marked ? [''] : [])) {
      const line = lines[lines.length - 1], ends = piece.endsWith('\n');
      const content = [...visible(piece.replace(/\n$/, ''), !!kind), ends && kind && el('span', 'newline')];
      if (!marked) fill(line, {}, [content]);
      else fill(line, {class: 'line differs'}, [el('mark', {}, piece ? content : el('span', 'end', 'ends here'))]);
      if (ends) lines.push(numberedLine(excerpt.line + lines.length));
    }
  };
  write(excerpt.before, false);
  if (excerpt.marked) write(excerpt.mark ?? '', true);
  write(excerpt.after ?? '', false);
  if (!lines[lines.length - 1].hasChildNodes()) lines.pop();
  const part = excerpt.more && (excerpt.marked ? 'in part' : 'the start');
  const where = excerpt.line > 1 ? `from line ${excerpt.line}` : part;
  const ending = excerpt.more ? '…' : !lines.length && 'nothing';
  const box = codeBox(label, lines, ending && el('p', 'aside', ending));
  if (excerpt.marked) centring.observe(box);
  return el('figure', kind ?? {}, el('figcaption', {}, label, where && el('span', 'aside', ` ${where}`)), box);
}

// Long lines wrap, and could push a box's mark out of sight.
const centring = new ResizeObserver(entries => {
  for (const {target: box} of entries) {
    const mark = /** @type {Element} */ (box.querySelector('mark'));
    box.scrollTop += mark.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
    centring.unobserve(box);
  }
});

/** @type {(caption: string, text: string) => HTMLElement} */
const captioned = (caption, text) => el('figure', {}, el('figcaption', {}, caption), messageBox(caption, text));

/** @param {Whole[]} wholes */
function wholesOf(wholes) {
  const links = wholes.filter(({command}) => !command).map(({label, name, size, data}) => el('a',
    {href: `data:application/octet-stream;base64,${stored(data) ?? ''}`, download: name},
    `Save the whole ${label} (${fileSize(size)})`));
  const commands = wholes.flatMap(({command}) => command ?? []);
  const caption = `To get the whole ${wholes.filter(({command}) => command).map(({label}) => label).join(' and ')}`;
  return el('div', 'wholes',
    links.length > 0 && el('p', {}, links), commands.length > 0 && captioned(caption, commands.join('\n')));
}

/**
 * What a run was given, should have printed, and printed.
 * @type {(test: Test, notes: Notes) => Leaf[]}
 */
function evidenceOf(test, notes) {
  const given = stored(test.given), failing = stored(notes.case), expected = stored(notes.expected);
  const got = stored(notes.got), dialogue = stored(notes.dialogue), stderr = stored(notes.stderr);
  return [
    notes.message && el('p', 'message', visible(notes.message)),
    notes.fault && el('p', 'message hint', 'With --debug: ', visible(notes.fault)),
    given?.args && captioned('Arguments', given.args),
    given?.files && captioned('Files in the working folder', given.files.join('\n')),
    el('div', 'sides',
      failing ? excerptBox(`Input: case ${notes.caseNumber}`, failing) : given && excerptBox('Input', given.input),
      expected && excerptBox(notes.checked ? 'One right answer' : 'Expected', expected, 'expected'),
      got && excerptBox('Got', got, 'got'),
      dialogue && excerptBox('Dialogue (> program, < interactor)', dialogue)),
    given && wholesOf(given.wholes),
    stderr && el('figure', {}, el('figcaption', {}, 'Standard error', el('span', 'aside', ' the end')),
      messageBox('Standard error', stderr)),
    notes.omitted && el('p', 'aside',
      'The page keeps the output of a submission’s first few failures. “judge run” shows the others.'),
  ];
}

/**
 * An input that stress found.
 * @type {(finding: Finding) => Leaf[]}
 */
function inputOf(finding) {
  const input = stored(finding.input), expected = stored(finding.expected);
  return [
    el('div', 'sides', input && excerptBox('Input', input), expected && excerptBox('Expected', expected)),
    wholesOf(finding.wholes),
    !finding.validated && el('p', 'aside', 'The problem does not state its input format: check that this is legal.'),
    finding.save && captioned('To save it as a test', finding.save),
  ];
}
