// One submission in full, over the current view.

const drawer = /** @type {HTMLDialogElement} */ (byId('drawer'));

/** @type {(result: Result, run: Run) => HTMLElement} */
function runRow(result, [index, verdict, time, kib, ref]) {
  const test = report.problems[result.problem].tests[index], notes = stored(ref) ?? {};
  const remarks = [notes.points && `points: ${notes.points}`, notes.nearLimit && 'near a limit', notes.retimed && 'timed again alone'];
  return disclosure([
    badge(verdict), el('bdi', 'name', test.name), el('span', 'aside', remarks.filter(Boolean).join(', ')),
    bar([[verdict, Math.min(time, result.limit)], ['rest', result.limit - time]]),
    el('span', 'figure', duration(time)), el('span', 'figure', memory(kib)),
  ], () => evidenceOf(test.input, notes), false);
}

/** @type {(result: Result, runs: Run[]) => HTMLElement} */
function testsOf(result, runs) {
  const {tests} = report.problems[result.problem], list = el('div', 'runs');
  const passed = runs.filter(([, verdict]) => verdict === 'AC').length, unrun = tests.length - runs.length;
  const show = (/** @type {Run[]} */ some) => setChildren(list, some.map(run => runRow(result, run)));
  // A long list would keep the source far from the failure.
  const few = runs.length > 16 ? runs.filter(([, verdict]) => verdict !== 'AC').slice(0, 8) : runs;
  const more = el('button', {class: 'more', click: () => {
    show(runs);
    list.querySelector('summary')?.focus();
    more.remove();
  }}, `Show all ${runs.length} tests`);
  show(few);
  return section('Tests', facts(`${passed} of ${tests.length} passed`, unrun > 0 && `${unrun} not run`), list, few !== runs && more);
}

/**
 * Why a submission was not accepted.
 * @type {(result: Result) => Child}
 */
function causeOf(result) {
  const detail = detailOf(result), message = stored(detail.message);
  const run = detail.runs?.find(([test]) => test === result.failed);
  if (run) return evidenceOf(report.problems[result.problem].tests[result.failed].input, stored(run[4]) ?? {});
  return message && messageBox('Message', message);
}

/** @param {Group[]} groups */
const groupsOf = groups => section('Groups', table(['Group', 'Verdict', '>Score'], groups.map(group => [
  el('bdi', {}, group.name),
  group.needs ? el('span', 'aside', 'not run: it needs ', el('bdi', {}, group.needs)) : badge(group.verdict),
  scoreText(group.score, group.total),
])));

/**
 * @param {Result} result
 * @param {{previous?: () => void, next?: () => void, close: () => void}} actions
 */
function showSubmission(result, actions) {
  const student = report.students[result.student], problem = report.problems[result.problem];
  const detail = detailOf(result), groups = stored(detail.groups), cause = causeOf(result);
  const button = (/** @type {string} */ label, /** @type {string} */ key, /** @type {(() => void)|undefined} */ click) =>
    el('button', {click, disabled: !click && '', 'aria-keyshortcuts': key, 'data-key': key}, label, el('kbd', {'aria-hidden': 'true'}, key.replace('Escape', 'Esc')));
  const body = el('div', {class: 'body', tabindex: -1},
    el('div', `outcome ${result.verdict}`,
      el('strong', {}, verdictNames[result.verdict], failedTest(result) && [' on ', el('bdi', {}, failedTest(result))]),
      facts(result.verdict === 'JE' ? 'Not scored' : `Score ${scoreText(result.score, problem.total)}`,
        detail.runs && `${duration(result.time)} of ${duration(result.limit)}`,
        detail.runs && `${memory(detail.memory)} of ${memory(detail.memoryLimit)}`, result.language)),
    detail.remarks?.map(remark => el('p', 'aside remark', `Note: ${remark}`)),
    cause && section(result.verdict === 'CE' ? 'Compiler message' : result.failed < 0 ? 'Message' : 'First failure', cause),
    groups && groupsOf(groups),
    detail.runs && testsOf(result, detail.runs),
    section('Source', facts(detail.source, stored(detail.toolchain)),
      detail.files?.map(sourceBox) ?? el('p', 'aside', 'The source could not be read.'),
      detail.hash && el('p', 'aside hash', `SHA-256 ${detail.hash}`)));
  setChildren(drawer,
    el('header', {},
      el('h2', {id: 'drawer-title'}, nameOf(student), el('span', 'aside', ' on '), el('bdi', {}, problem.id), flagsOf(student)),
      el('div', 'actions', button('Previous', 'K', actions.previous), button('Next', 'J', actions.next), button('Close', 'Escape', actions.close))),
    body);
  if (!drawer.open) drawer.showModal();
  body.focus();
}

// A drawer's buttons have a key each, and a click beside the drawer closes it.
const press = (/** @type {string} */ key) => [...drawer.querySelectorAll('button')].find(button => button.dataset.key?.toLowerCase() === key.toLowerCase())?.click();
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
