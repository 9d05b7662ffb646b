// Sources, inputs and outputs, with their invisible characters shown.

// A byte that is not UTF-8 arrives as this code point plus its value.
const byteBase = 0x10ff00;
const invisible = /([^\P{Cc}\t\n]|[^\P{Zs} ]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u{10ff80}-\u{10ffff}])/u;

/** @param {string} character */
function escapeOf(character) {
  const code = character.codePointAt(0) ?? 0;
  const hex = (/** @type {number} */ n, /** @type {number} */ width) => n.toString(16).toUpperCase().padStart(width, '0');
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
    return spacing ? part.split(/([ \t])/).map((piece, j) => j % 2 ? el('span', piece === ' ' ? 'space' : 'tab', piece) : piece) : [part];
  });
}

/** @type {(label: string, ...children: Child[]) => HTMLElement} */
const codeBox = (label, ...children) => el('div', {class: 'code', tabindex: 0, role: 'group', 'aria-label': label}, ...children);

/** @type {(label: string, text: string) => HTMLElement} */
const messageBox = (label, text) => codeBox(label, el('pre', {}, visible(text)));

/** @param {number} n */
const numberedLine = n => el('div', {class: 'line', 'data-line': n});

/** @param {Listing} file */
function sourceBox(file) {
  const text = stored(file.text) ?? '';
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  const note = file.cut ? (text ? 'The rest is left out.' : 'Not shown: it is not text, or the program is too large.') : !text && 'The file is empty.';
  return el('figure', 'source', el('figcaption', {}, el('bdi', {}, file.name)),
    codeBox(file.name, lines.map((line, i) => fill(numberedLine(i + 1), {}, visible(line))), note && el('p', 'aside', note)));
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
      fill(line, marked ? {class: 'line differs'} : {}, [marked ? el('mark', {}, piece ? content : el('span', 'end', 'ends here')) : content]);
      if (ends) lines.push(numberedLine(excerpt.line + lines.length));
    }
  };
  write(excerpt.before, false);
  if (excerpt.marked) write(excerpt.mark ?? '', true);
  write(excerpt.after ?? '', false);
  if (!lines[lines.length - 1].hasChildNodes() && !excerpt.before.endsWith(' ')) lines.pop();
  const part = excerpt.line > 1 ? `from line ${excerpt.line}` : excerpt.more && (excerpt.marked ? 'in part' : 'the start');
  return el('figure', kind ?? {}, el('figcaption', {}, label, part && el('span', 'aside', ` ${part}`)),
    codeBox(label, lines, excerpt.more ? el('p', 'aside', '…') : !lines.length && el('p', 'aside', 'nothing')));
}

/**
 * What a run was given, should have printed, and printed.
 * @param {Ref<Excerpt>|undefined} inputRef
 * @param {Notes} notes
 */
function evidenceOf(inputRef, notes) {
  const input = stored(inputRef), expected = stored(notes.expected), got = stored(notes.got);
  const dialogue = stored(notes.dialogue), stderr = stored(notes.stderr);
  return [
    notes.message && el('p', 'message', visible(notes.message)),
    el('div', 'sides',
      input && excerptBox('Input', input),
      expected && excerptBox(notes.checked ? 'One right answer' : 'Expected', expected, 'expected'),
      got && excerptBox('Got', got, 'got'),
      dialogue && excerptBox('Dialogue (> program, < interactor)', dialogue)),
    stderr && el('figure', {}, el('figcaption', {}, 'Standard error', el('span', 'aside', ' the end')), messageBox('Standard error', stderr)),
    notes.omitted && el('p', 'aside', 'The page keeps the output of a submission’s first few failures. “judge run” shows the others.'),
  ];
}
