// One problem: how each test went, the times, and the failures that are alike.

/** @type {(problem: Problem, built: number) => HTMLElement} */
function passRates(problem, built) {
  const stopped = problem.tests.some(test => test.ran < built);
  const rows = problem.tests.map(({name, ran, passed}) => [
    el('bdi', {}, name), bar([['AC', passed], ['WA', ran - passed], ['rest', built - ran]]),
    ran > passed && el('b', {}, ran - passed), `${passed} of ${ran}`, percent(passed, ran),
  ]);
  return section('Pass rate by test',
    el('p', 'aside', stopped
      ? 'Out of the submissions that ran the test. Grading stops once a score is settled, usually at the first ' +
        'failure, so later tests see fewer and stronger programs. --all-tests runs them all.'
      : 'Out of the submissions that ran, each of which ran every test.'),
    el('div', {class: 'rates', tabindex: 0, role: 'group', 'aria-label': 'Pass rate by test'},
      table(['Test', 'Passed, failed, not run', '>Failed', '>Passed', '>Rate'], rows)));
}

/** @type {(ran: Result[], place: Place) => HTMLElement} */
function times(ran, place) {
  const closest = accepted(ran).sort((a, b) => b.time / b.limit - a.time / a.limit).slice(0, 3).map(result => [
    studentLink(result, place), result.language, duration(result.time), percent(result.time, result.limit),
  ]);
  return section('Time against the limit',
    el('p', 'aside', 'Each submission’s test that came nearest to its limit, on a log scale: ● accepted, × not. ' +
      'The shaded part is over the limit.'),
    timePlot(ran, place),
    closest.length > 0 && el('div', {'data-series': ''},
      table(['Accepted, closest to the limit', 'Language', '>Time', '>Of limit'], closest)));
}

/** @param {Result[]} results */
function copyButton(results) {
  const names = results.map(({student}) => report.students[student])
    .map(({name, id}) => id ? `${name} ${id}` : name).join('\n');
  const blur = () => { button.textContent = 'Copy names'; };
  const button = el('button', {'aria-live': 'polite', blur}, 'Copy names');
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(names);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'The browser refused';
    }
  });
  return button;
}

/** @type {(members: number[], place: Place) => HTMLElement} */
function membersOf(members, place) {
  const results = members.map(i => report.results[i]);
  return el('div', {class: 'members', 'data-series': ''},
    results.map(result => studentLink(result, place)), results.length > 1 && copyButton(results));
}

/** @type {(members: number[], place: Place, open: boolean) => HTMLElement} */
function failureGroup(members, place, open) {
  const first = report.results[members[0]];
  return failure([
    el('b', 'size', count(members.length, 'student')), badge(first.verdict), testLabel(failedTest(first)),
    el('span', 'aside', visible(headline(first))),
  ], () => [
    members.length > 1 &&
      el('p', 'aside', 'How ', el('bdi', {}, report.students[first.student].name), '’s submission fails:'),
    el('div', {}, causeOf(first)),
  ], membersOf(members, place), open);
}

/** @param {string|undefined} chosen A problem's id. */
function problemView(chosen) {
  const index = Math.max(0, report.problems.findIndex(({id}) => id === chosen)), problem = report.problems[index];
  const results = resultsOn(index), place = {view: 'problems', problem: problem.id};
  const ran = results.filter(result => result.verdict !== 'CE' && result.verdict !== 'JE');
  const unjudged = submitters(index) - results.length, timed = !problem.outputOnly;
  const links = report.problems.map(({id}, i) => {
    const own = resultsOn(i);
    return el('a', {href: hashOf({view: 'problems', problem: id}), 'aria-current': i === index && 'page'},
      el('bdi', {}, id), el('small', {}, `${accepted(own).length} / ${submitters(i)}`), bar(tally(own)));
  });
  const counts = tally(results).map(([verdict, n]) =>
    el('span', {}, badge(verdict), ` ${n} `, el('span', 'aside', verdictNames[verdict].toLowerCase())));
  return el('div', 'problems', links.length > 1 && el('nav', {'aria-label': 'Problems'}, links),
    el('article', {},
      el('h2', {}, el('bdi', {}, problem.title || problem.id)),
      facts(problem.title && problem.id, problem.tests.length && count(problem.tests.length, 'test'),
        timed ? duration(problem.time) : 'output only', timed && memory(problem.memory),
        `submitted by ${submitters(index)} of ${count(everyone.length, 'student')}`),
      el('p', 'tally', counts, unjudged > 0 && el('a', {href: hashOf({view: 'skipped'})}, `${unjudged} not judged`)),
      report.errors.filter(error => error.subject === problem.id).map(error => messageBox('Judge error', error.reason)),
      ran.length > 0 && el('div', 'charts', passRates(problem, ran.length), timed && times(ran, place)),
      problem.failures.length > 0 && section('Failures',
        el('p', 'aside', 'Grouped by the first failing test and the same wrong output, the largest group first.'),
        el('div', 'failures', problem.failures.map((members, i) => failureGroup(members, place, i === 0))))));
}
