// The views that are lists: what was not graded, what changed, and what stress found.

/** @param {string|undefined} key A student to keep to. */
function skippedView(key) {
  const only = report.students.findIndex(student => student.key === key);
  const own = (/** @type {Omission[]} */ list) => list.filter(({student}) => only < 0 || student === only);
  const listOf = (/** @type {string} */ subject, /** @type {Omission[]} */ list) => table(['Student', 'Reason', subject], list.map(item => [
    item.student >= 0 && nameOf(report.students[item.student]), el('span', 'reason', visible(item.reason)), el('bdi', 'path', item.subject),
  ]));
  const errors = own(report.errors), skipped = own(report.skipped);
  return el('article', 'omissions', el('h2', {}, 'Not graded'),
    only >= 0 && el('p', {}, 'Only ', nameOf(report.students[only]), '. ', el('a', {href: hashOf({view: 'skipped'})}, 'Show everyone')),
    errors.length > 0 && section('Judge errors',
      el('p', 'aside', 'A fault of the judge or the problem, not of the student. Totals are incomplete until it is fixed and the batch is graded again.'), listOf('Problem or file', errors)),
    skipped.length > 0 && section('Skipped files', el('p', 'aside', 'The rarest reasons come first.'), listOf('File', skipped)),
    errors.length + skipped.length === 0 && el('p', 'aside', 'No file was skipped, and there was no judge error.'));
}

/** @param {Mark|null} mark */
function markOf(mark) {
  const verdict = verdicts.find(verdict => verdict === mark?.verdict);
  return [verdict ? badge(verdict) : el('span', 'aside', visible(mark?.verdict ?? 'no submission')), typeof mark?.score === 'number' && ` ${number(mark.score)}`];
}

/** @param {Comparison} since */
function changesView({file, remarks, changes = [], unchanged}) {
  return el('article', {'data-series': ''}, el('h2', {}, 'Changes since ', el('bdi', {}, file)),
    facts(`${changes.length} changed`, `${unchanged} with the same verdict and score`),
    remarks && el('ul', {}, remarks.map(remark => el('li', {}, remark))),
    changes.length > 0 && table(['Student', 'Problem', 'Before', 'Now', 'What else differs'], changes.map(change => [
      change.result < 0 ? el('bdi', {}, change.name) : studentLink(report.results[change.result], {view: 'changes'}),
      el('bdi', {}, change.problem), markOf(change.before), markOf(change.after), change.causes,
    ])));
}

/** @type {(finding: Finding, i: number) => HTMLElement} */
function findingOf({input, expected, validated, save, exposed}, i) {
  return disclosure([el('b', 'size', count(exposed.length, 'student')), el('span', 'aside', visible(exposed[0]?.message ?? ''))], () => [
    el('div', 'sides', excerptBox('Input', input), expected && excerptBox('Expected', expected)),
    !validated && el('p', 'aside', 'The problem does not state its input format: check that this input is legal.'),
    save && el('figure', {}, el('figcaption', {}, 'To save it as a test'), messageBox('Command', save)),
    el('div', {'data-series': ''}, table(['Student', 'Verdict', 'Message'], exposed.map(({result, verdict, message}) => [
      studentLink(report.results[result], {view: 'stress'}), badge(verdict), el('span', 'message', visible(message)),
    ]))),
  ], i === 0);
}

/** @param {Stress[]} problems */
function stressView(problems) {
  return el('article', {}, el('h2', {}, 'Stress testing'),
    el('p', 'aside', 'Inputs on which accepted submissions fail. Scores do not change until an input is saved as a test.'),
    problems.map(({problem, submissions, inputs, warnings, findings}) => section(problem,
      facts(count(submissions, 'accepted submission'), inputs ? `${count(inputs, 'input')} tried` : 'not stressed', inputs > 0 && !findings && 'nothing found'),
      warnings && el('ul', {}, warnings.map(warning => el('li', {}, warning))),
      el('div', 'failures', findings?.map(findingOf)))));
}
