// One submission in full, over the current view.

const drawer = /** @type {HTMLDialogElement} */ (byId('drawer'));

/** @type {(result: Result, usualLimit: number, run: Run) => HTMLElement} */
function runRow(result, usualLimit, [index, verdict, time, kib, ref]) {
  const {tests, outputOnly} = report.problems[result.problem], notes = stored(ref) ?? {};
  const limit = notes.limit ?? usualLimit;
  const remarks = [
    notes.points && `points: ${notes.points}`, notes.missing && 'not handed in',
    notes.limit && `own limits: ${duration(notes.limit)}, ${memory(notes.memoryLimit ?? 0)}`,
    notes.nearLimit && 'near a limit', notes.retimed && 'timed again alone',
  ];
  const figures = !outputOnly && [
    bar([[verdict, Math.min(time, limit)], ['rest', limit - time]]),
    el('span', 'figure', duration(time)), el('span', 'figure', memory(kib)),
  ];
  const aside = el('span', 'aside', remarks.filter(Boolean).join('; '));
  return disclosure([badge(verdict), el('bdi', 'name', tests[index].name), aside, figures],
    () => evidenceOf(tests[index], notes), false);
}

/** @type {(result: Result, detail: Detail) => HTMLElement} */
function testsOf(result, {runs = [], timeLimit}) {
  const {tests} = report.problems[result.problem], list = el('div', 'runs');
  const passed = runs.filter(([, verdict]) => verdict === 'AC').length, unrun = tests.length - runs.length;
  const show = (/** @type {Run[]} */ some) => setChildren(list, some.map(run => runRow(result, timeLimit, run)));
  // A long list would keep the source far from the failure.
  const few = runs.length > 16 ? runs.filter(([, verdict]) => verdict !== 'AC').slice(0, 8) : runs;
  const more = el('button', {class: 'more', click: () => {
    show(runs);
    list.querySelector('summary')?.focus();
    more.remove();
  }}, `Show all ${runs.length} tests`);
  show(few);
  return section('Tests', facts(`${passed} of ${tests.length} passed`, unrun > 0 && `${unrun} not run`),
    list, few !== runs && more);
}

/**
 * Why a submission was not accepted.
 * @type {(result: Result) => Child}
 */
function causeOf(result) {
  const detail = detailOf(result), message = stored(detail.message);
  const run = detail.runs?.find(([test]) => test === result.failed);
  if (run) return evidenceOf(report.problems[result.problem].tests[result.failed], stored(run[4]) ?? {});
  return message && messageBox('Message', message);
}

/** @param {Group[]} groups */
const groupsOf = groups => section('Groups', table(['Group', 'Verdict', '>Score'], groups.map(group => [
  el('bdi', {}, group.name),
  group.needs ? el('span', 'aside', 'not run: it needs ', el('bdi', {}, group.needs)) : badge(group.verdict),
  scoreText(group.score, group.total),
])));

/** @type {(result: Result, detail: Detail) => HTMLElement} */
function outcomeOf(result, detail) {
  const problem = report.problems[result.problem], ran = detail.runs && !problem.outputOnly;
  const isScored = result.verdict !== 'JE' || typeof adjustmentsOf[result.student][result.problem]?.score === 'number';
  return el('div', `outcome ${result.verdict}`,
    el('strong', {}, verdictNames[result.verdict], failedTest(result) && [' on ', testLabel(failedTest(result))],
      exposures.has(result) && ', but it fails on an input that stress found'),
    facts(isScored ? `Score ${scoreText(result.score, problem.total)}` : 'Not scored',
      ran && `${duration(result.time)} of ${duration(result.limit)}`,
      ran && `${memory(detail.memory)} of ${memory(detail.memoryLimit)}`, result.language));
}

/** @param {Adjustment} adjustment */
const accountOf = ({judged, changes, score, note}) => el('p', 'remark account', el('b', {}, 'Adjusted: '),
  [judged === null ? 'not judged' : `judged ${number(judged)}`, changes, score !== null && `result ${number(score)}`]
    .filter(Boolean).join(', '), note && visible(` (${note})`));

/** @param {[Finding, Exposed]} exposure */
const exposureOf = ([finding, {verdict, message}]) => section('Found by stress',
  el('p', 'aside', 'The score does not change until this input is saved as a test.'),
  el('p', 'message', badge(verdict), ' ', visible(message)), inputOf(finding));

/** @type {(result: Result, detail: Detail) => HTMLElement} */
function sourceOf(result, detail) {
  const {outputOnly} = report.problems[result.problem];
  return section(outputOnly ? 'Outputs' : 'Source', facts(detail.source, stored(detail.toolchain)),
    detail.files?.map(sourceBox) ?? (!outputOnly && el('p', 'aside', 'The source could not be read.')),
    detail.hash && el('p', 'aside hash', `SHA-256 ${detail.hash}`));
}

/** @type {(label: string, key: string, click?: () => void) => HTMLElement} */
const keyButton = (label, key, click) =>
  el('button', {click, disabled: !click && '', 'aria-keyshortcuts': key, 'data-key': key},
    label, el('kbd', {'aria-hidden': 'true'}, key.replace('Escape', 'Esc')));

/**
 * @param {Result} result
 * @param {{previous?: () => void, next?: () => void, close: () => void}} actions
 */
function showSubmission(result, {previous, next, close}) {
  const student = report.students[result.student], problem = report.problems[result.problem];
  const detail = detailOf(result), groups = stored(detail.groups), cause = causeOf(result);
  const adjustment = adjustmentsOf[result.student][result.problem], doubt = doubtAbout(result.student);
  const causeTitle = result.failed < 0 ? 'Message' : 'First failure';
  const body = el('div', {class: 'body', tabindex: -1},
    outcomeOf(result, detail),
    adjustment && accountOf(adjustment),
    [doubt, ...detail.remarks ?? []].map(remark => remark && el('p', 'aside remark', 'Note: ', visible(remark))),
    cause && section(result.verdict === 'CE' ? 'Compiler message' : causeTitle, cause),
    detail.hints && section('Hints', detail.hints.map(hint => el('p', 'message hint', hint))),
    exposures.get(result)?.map(exposureOf),
    groups && groupsOf(groups),
    detail.runs && testsOf(result, detail),
    sourceOf(result, detail));
  setChildren(drawer,
    el('header', {},
      el('h2', {id: 'drawer-title'},
        nameOf(student), el('span', 'aside', ' on '), el('bdi', {}, problem.id), flagsOf(student)),
      el('div', 'actions',
        keyButton('Previous', 'K', previous), keyButton('Next', 'J', next), keyButton('Close', 'Escape', close))),
    body);
  if (!drawer.open) drawer.showModal();
  body.focus();
}

// A drawer's buttons have a key each, and a click beside the drawer closes it.
const press = (/** @type {string} */ key) => [...drawer.querySelectorAll('button')]
  .find(button => button.dataset.key?.toLowerCase() === key.toLowerCase())?.click();
document.addEventListener('keydown', event => {
  if (!drawer.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'Escape') event.preventDefault();
  press(event.key);
});
drawer.addEventListener('mousedown', event => event.target === drawer && press('Escape'));
drawer.addEventListener('cancel', event => {
  event.preventDefault();
  press('Escape');
});
