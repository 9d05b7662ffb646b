// The rows of the verdict matrix.

/** @param {number} student */
const sentNothing = student => !report.students[student].skipped &&
  report.problems.every((_, problem) => kindOf(student, problem) === 'none' && !adjustmentsOf[student][problem]);

/**
 * A score that the verdict does not imply, with the judged one if it was adjusted.
 * @type {(student: number, problem: number) => string}
 */
function scoreNote(student, problem) {
  const result = resultsOf[student][problem], {judged, score} = adjustmentsOf[student][problem] ?? {};
  const from = result && typeof judged === 'number' ? `${number(judged)} ` : '';
  if (typeof score === 'number' && score !== judged) return `${from}→\u00a0${number(score)}`;
  return result && result.score && result.score !== report.problems[problem].total ? `${number(result.score)} pts` : '';
}

/** @param {Result} result */
function verdictNote(result) {
  if (result.verdict === 'AC') return !report.problems[result.problem].outputOnly && duration(result.time);
  const name = failedTest(result).replace(/^(tests|generated|secret)\//, '');
  // A bare number would read as a score, and a shortened one as another test.
  return /^[\d.]+$/.test(name) ? el('span', {}, `test ${name}`) : name;
}

/** @type {(student: number, problem: number, roomy: boolean) => HTMLElement} */
function verdictCell(student, problem, roomy) {
  const result = resultsOf[student][problem], adjustment = adjustmentsOf[student][problem];
  const kind = kindOf(student, problem), score = scoreNote(student, problem);
  const cell = (/** @type {string} */ href, /** @type {string} */ title, /** @type {Child} */ content) =>
    el('td', {class: kind, role: 'gridcell'}, el('a', {href, title: title || false, tabindex: -1}, content));
  if (!result && !adjustment && kind === 'none') {
    return el('td', {class: kind, role: 'gridcell', 'aria-label': 'no submission'});
  }
  if (!result) {
    const href = hashOf(adjustment ? {view: 'adjustments'} : {view: 'skipped', student: report.students[student].key});
    const label = kind === 'none' ? 'missing' : 'not judged';
    return cell(href, adjustment?.changes ?? '', [el('b', {}, label), score && [' ', el('b', {}, score)]]);
  }
  const note = score ? el('b', {}, score) : verdictNote(result);
  const title = [failedTest(result) && `${verdictNames[result.verdict]} on ${failedTest(result)}`, adjustment?.changes];
  return cell(linkTo(result, {view: 'results'}), title.filter(Boolean).join('; '), [
    el('b', {}, result.verdict), ' ', typeof note === 'string' && note ? el('span', 'note', note) : note,
    exposures.has(result) && el('span', {class: 'flag', title: 'It fails on an input that stress found'}, 'stress'),
    roomy && el('span', 'why', ' ', result.language, result.verdict !== 'AC' && visible(`: ${headline(result)}`)),
  ]);
}

/** @type {(i: number, columns: number[]) => HTMLElement} */
function studentRow(i, columns) {
  const student = report.students[i], href = hashOf({view: 'skipped', student: student.key});
  const skippedClass = resultsOf[i].every(Boolean) ? 'flag quiet' : 'flag';
  return el('tr', {role: 'row'},
    el('th', {role: 'rowheader'},
      el('span', 'who', nameOf(student)), flagsOf(student, doubtAbout(i) && href),
      sentNothing(i) && el('span', 'flag quiet', 'nothing'),
      !!student.skipped && el('a', {class: skippedClass, href, tabindex: -1}, `${student.skipped} skipped`)),
    el('td', {class: 'total', role: 'gridcell', title: student.pending && 'Provisional: some work is not judged'},
      student.pending && '≥ ', number(student.total)),
    columns.map(problem => verdictCell(i, problem, columns.length <= 3)));
}
