// Building elements. Strings become text nodes, and nothing is parsed as HTML.

/**
 * @typedef {Node|string|number|false|null|undefined} Leaf
 * @typedef {Leaf|(Leaf|Leaf[])[]} Child
 * @typedef {Record<string, string|number|false|undefined|((event: any) => void)>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const key in attributes) {
    const value = attributes[key];
    if (typeof value === 'function') element.addEventListener(key, value);
    else if (value !== false && value !== undefined) element.setAttribute(key, String(value));
  }
  for (const child of children.flat(2)) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes|string} [attributes] A string is the class.
 * @param {...Child} children
 */
function el(tag, attributes = {}, ...children) {
  const given = typeof attributes === 'string' ? {class: attributes} : attributes;
  return fill(document.createElement(tag), given, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(element: Element, ...children: Child[]) => void} */
const setChildren = (element, ...children) => {
  element.replaceChildren();
  fill(element, {}, children);
};

// Times and sizes round up, so that one over its limit never reads as the limit.

/** @param {number} ms */
const duration = ms => `${Math.ceil(ms)}ms`;

/** @param {number} kib */
const memory = kib => `${kib >= 102400 ? Math.ceil(kib / 1024) : Math.ceil(kib * 10 / 1024) / 10}MB`;

/** @param {number} bytes */
const fileSize = bytes => bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)}KB` : memory(bytes / 1024);

/** @param {number} value */
const number = value => String(Math.round(value * 100) / 100);

/** @type {(score: number, total: number) => string} */
const scoreText = (score, total) => total ? `${number(score)} / ${number(total)}` : number(score);

/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/**
 * Only all is 100%, and only none is 0%.
 * @type {(part: number, whole: number) => string}
 */
function percent(part, whole) {
  if (!whole) return '–';
  return `${part % whole ? Math.min(99, Math.max(1, Math.round(100 * part / whole))) : 100 * part / whole}%`;
}

/** @param {Verdict} verdict */
const badge = verdict => el('abbr', {class: `badge ${verdict}`, title: verdictNames[verdict]}, verdict);

/**
 * A bare number would read as a score.
 * @param {string} name
 */
const testLabel = name => el('bdi', 'name', /^[\d.]+$/.test(name) && 'test ', name);

/** @param {Student} student */
const nameOf = student => [el('bdi', {}, student.name), student.id && el('span', 'id', ' ', student.id)];

/** @type {(student: Student, why?: string|false) => Leaf[]} why: a link to the reason for being unlisted. */
const flagsOf = (student, why) => [
  student.late && el('span', 'flag', 'late'),
  student.unlisted && el(why ? 'a' : 'span', {class: 'flag', href: why, tabindex: !!why && -1}, 'not on roster'),
];

/** @param {...(string|false|undefined|0)} parts */
const facts = (...parts) => el('p', 'facts', parts.map(part => part ? el('span', {}, part) : null));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const section = (title, ...children) => el('section', {}, el('h3', {}, title), ...children);

/**
 * @param {string[]} headings One that starts with ">" is of a column of figures.
 * @param {Child[][]} rows
 */
function table(headings, rows) {
  const classes = headings.map(heading => heading.startsWith('>') ? 'figure' : {});
  return el('table', 'list',
    el('thead', {}, el('tr', {}, headings.map((heading, i) => el('th', classes[i], heading.replace(/^>/, ''))))),
    el('tbody', {}, rows.map(row => el('tr', {}, row.map((cell, i) => el('td', classes[i], cell))))));
}

/**
 * A bar of parts in proportion. The figures must be given beside it.
 * @param {[string, number][]} parts A class and an amount each.
 */
function bar(parts) {
  const shown = parts.filter(([, amount]) => amount > 0);
  return el('span', {class: 'bar', 'aria-hidden': 'true'}, shown.map(([kind, amount]) => {
    const part = el('i', kind);
    part.style.flexGrow = String(amount);
    return part;
  }));
}

/**
 * @param {Result[]} results
 * @returns {[Verdict, number][]}
 */
function tally(results) {
  const counts = new Map(verdicts.map(verdict => [verdict, 0]));
  for (const {verdict} of results) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts].filter(([, n]) => n > 0);
}

/**
 * A disclosure whose content is made when it first opens.
 * @param {Child} summary
 * @param {() => Child} content
 * @param {boolean} open
 */
function disclosure(summary, content, open) {
  const details = el('details', {}, el('summary', {}, summary));
  const render = () => {
    if (details.open && details.children.length === 1) details.append(el('div', 'disclosed', content()));
  };
  details.addEventListener('toggle', render);
  details.open = open;
  render();
  return details;
}

/**
 * A disclosure for a failure. Its list of students is always made, for paper and for stepping through.
 * @type {(summary: Child, content: () => Child, students: HTMLElement, open: boolean) => HTMLElement}
 */
const failure = (summary, content, students, open) =>
  el('div', 'failure', disclosure(summary, content, open), students);

/**
 * A place in the page: a view, and the submission that is open over it.
 * @typedef {{view: string, problem?: string, student?: string, on?: string}} Place
 */

/** @param {Place} place */
const hashOf = place => '#' + new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined));

/** @type {(result: Result, place: Place) => string} */
const linkTo = (result, place) =>
  hashOf({...place, student: report.students[result.student].key, on: report.problems[result.problem].id});

/** @type {(result: Result, place: Place) => HTMLElement} */
const studentLink = (result, place) => el('a', {href: linkTo(result, place)}, nameOf(report.students[result.student]));
