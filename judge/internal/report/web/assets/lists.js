// The views that are lists: what was not graded, adjusted or changed, what stress found, and advice.

/** @param {string|undefined} key A student to keep to. */
function skippedView(key) {
  const only = report.students.findIndex(student => student.key === key);
  /** @type {(all: Omission[], title: string, subject: string, note: string) => HTMLElement|false} */
  const part = (all, title, subject, note) => {
    const rows = all.filter(({student}) => only < 0 || student === only).map(item => [
      item.student >= 0 && nameOf(report.students[item.student]), el('span', 'reason', visible(item.reason)),
      el('bdi', 'path', item.subject),
    ]);
    return rows.length > 0 && section(title, el('p', 'aside', note), table(['Student', 'Reason', subject], rows));
  };
  const parts = [
    part(report.errors, 'Judge errors', 'Problem or file', 'A fault of the judge or the problem, not of the student. ' +
      'Totals are incomplete until it is fixed and the batch is graded again.'),
    part(report.unmatched, 'Not matched to the roster', 'File',
      'Work is given to nobody on the roster until it is certain whose it is.'),
    part(report.skipped, 'Skipped files', 'File', 'The rarest reasons come first.'),
  ];
  const toAll = el('a', {href: hashOf({view: 'skipped'})}, 'Show everyone');
  return el('article', 'omissions', el('h2', {}, 'Not graded'),
    only >= 0 && el('p', {}, 'Only ', nameOf(report.students[only]), '. ', toAll),
    parts.some(Boolean) ? parts : el('p', 'aside', 'No file was skipped, and there was no judge error.'));
}

/** @param {Adjustment[]} all */
function adjustmentsView(all) {
  const rows = all.map(({student, column, judged, changes, score, note}) => {
    const result = resultsOf[student][column];
    return [
      result ? studentLink(result, {view: 'adjustments'}) : nameOf(report.students[student]),
      el('bdi', {}, report.problems[column].id), judged === null ? 'not judged' : number(judged), changes,
      el('b', {}, score === null ? 'none yet' : number(score)), el('span', 'reason', visible(note ?? '')),
    ];
  });
  return el('article', {'data-series': ''}, el('h2', {}, 'Adjustments'),
    el('p', 'aside', 'Totals use the results. Scores are before weighting.'),
    table(['Student', 'Problem', '>Judged', 'Changes', '>Result', 'Note'], rows));
}

/** @param {Advice[]} all */
function adviceView(all) {
  return el('article', {}, el('h2', {}, 'Advice'), el('p', 'aside', report.afterAdvice),
    all.map(({lead, lines, results}) => el('section', {}, el('p', {}, lead),
      el('figure', {}, messageBox('Settings', lines)), membersOf(results, {view: 'advice'}))));
}

/** @param {Mark|null} mark */
function markOf(mark) {
  const verdict = verdicts.find(verdict => verdict === mark?.verdict);
  return [
    verdict ? badge(verdict) : el('span', 'aside', visible(mark?.verdict ?? 'no submission')),
    typeof mark?.score === 'number' && ` ${number(mark.score)}`,
  ];
}

/** @param {Comparison} since */
function changesView({file, remarks, changes = [], unchanged}) {
  const rows = changes.map(change => [
    change.result < 0 ? el('bdi', {}, change.name) : studentLink(report.results[change.result], {view: 'changes'}),
    el('bdi', {}, change.problem), markOf(change.before), markOf(change.after), change.causes,
  ]);
  return el('article', {'data-series': ''}, el('h2', {}, 'Changes since ', el('bdi', {}, file)),
    facts(`${changes.length} changed`, `${unchanged} with the same verdict and score`),
    remarks && el('ul', {}, remarks.map(remark => el('li', {}, remark))),
    rows.length > 0 && table(['Student', 'Problem', 'Before', 'Now', 'What else differs'], rows));
}

/** @type {(finding: Finding, i: number) => HTMLElement} */
function findingOf(finding, i) {
  const {exposed} = finding;
  const rows = exposed.map(({result, verdict, message}) => [
    studentLink(report.results[result], {view: 'stress'}), badge(verdict), el('span', 'message', visible(message)),
  ]);
  return failure(
    [el('b', 'size', count(exposed.length, 'student')), el('span', 'aside', visible(exposed[0]?.message ?? ''))],
    () => inputOf(finding), el('div', {'data-series': ''}, table(['Student', 'Verdict', 'Message'], rows)), i === 0);
}

/** @param {Stress[]} problems */
function stressView(problems) {
  return el('article', {}, el('h2', {}, 'Stress testing'),
    el('p', 'aside', 'Inputs on which accepted submissions fail. Scores do not change until one is saved as a test.'),
    problems.map(({problem, submissions, inputs, warnings, findings}) => section(problem,
      facts(count(submissions, 'accepted submission'), inputs ? `${count(inputs, 'input')} tried` : 'not stressed',
        inputs > 0 && !findings && 'nothing found'),
      warnings && el('ul', {}, warnings.map(warning => el('li', {}, warning))),
      el('div', 'failures', findings?.map(findingOf)))));
}
