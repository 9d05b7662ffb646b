// The verdict matrix: a row for each student, and a column for each problem.

/** @param {string} text */
const folded = text => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** @param {number} student */
const sentNothing = student => !report.students[student].skipped && !report.students[student].unjudged && !resultsOf[student].some(Boolean);

/** @type {(student: number, problem: number) => Verdict|'unjudged'|'none'} */
const kindOf = (student, problem) => resultsOf[student][problem]?.verdict ?? (report.students[student].unjudged?.includes(problem) ? 'unjudged' : 'none');

const cellKinds = {...verdictNames, unjudged: 'Not judged', none: 'Missing'};

/** @type {Record<string, (student: number) => unknown>} */
const kindsOfStudent = {
  'Everyone': () => true,
  'Submitted nothing': sentNothing,
  'Late': i => report.students[i].late,
  'Not on the roster': i => report.students[i].unlisted,
  'With skipped files': i => report.students[i].skipped,
  'With a provisional total': i => report.students[i].pending,
};

/** @type {(student: number, problem: number, roomy: boolean) => HTMLElement} */
function verdictCell(student, problem, roomy) {
  const result = resultsOf[student][problem];
  if (kindOf(student, problem) === 'unjudged') {
    return el('td', {class: 'unjudged', role: 'gridcell'}, el('a', {href: hashOf({view: 'skipped', student: report.students[student].key}), tabindex: -1}, el('b', {}, 'not judged')));
  }
  if (!result) return el('td', {class: 'none', role: 'gridcell', 'aria-label': 'no submission'});
  const partial = result.score !== 0 && result.score !== report.problems[result.problem].total;
  const note = partial ? `${number(result.score)} pts` : result.verdict === 'AC' ? duration(result.time) : failedTest(result).replace(/^(tests|generated|secret)\//, '');
  return el('td', {class: result.verdict, role: 'gridcell'},
    el('a', {href: linkTo(result, {view: 'results'}), tabindex: -1, title: failedTest(result) && `${verdictNames[result.verdict]} on ${failedTest(result)}`},
      el('b', {}, result.verdict), ' ', partial ? el('b', {}, note) : note,
      roomy && el('span', 'why', ' ', result.language, result.verdict !== 'AC' && visible(`: ${headline(result)}`))));
}

/** @type {(i: number, columns: number[]) => HTMLElement} */
function studentRow(i, columns) {
  const student = report.students[i];
  return el('tr', {role: 'row'},
    el('th', {role: 'rowheader', title: `${student.name} ${student.id ?? ''}`},
      el('span', 'who', nameOf(student)), flagsOf(student), sentNothing(i) && el('span', 'flag quiet', 'nothing'),
      student.skipped && el('a', {class: resultsOf[i].every(Boolean) ? 'flag quiet' : 'flag', href: hashOf({view: 'skipped', student: student.key}), tabindex: -1}, `${student.skipped} skipped`)),
    el('td', {class: 'total', role: 'gridcell', title: student.pending && 'Provisional: a submission could not be judged'}, student.pending && '≥ ', number(student.total)),
    columns.map(problem => verdictCell(i, problem, columns.length <= 3)));
}

/** @type {number[]} By student. */
const nameRanks = [];
const collator = new Intl.Collator(undefined, {numeric: true});
[...report.students.keys()].sort((a, b) => collator.compare(report.students[a].name, report.students[b].name)).forEach((student, rank) => { nameRanks[student] = rank; });

/**
 * What a column sorts by. Problems put the best first: by score, verdict and time.
 * @type {(column: string, student: number) => number[]}
 */
function sortKey(column, student) {
  if (column === 'name') return [nameRanks[student]];
  if (column === 'total') return [-report.students[student].total];
  const result = resultsOf[student][Number(column)];
  return result ? [0, -result.score, verdicts.indexOf(result.verdict), result.failed, result.time] : [1];
}

function matrixView() {
  const everyone = report.students.map((_, i) => i), allProblems = report.problems.map((_, i) => i);
  const searchable = report.students.map(student => folded(`${student.name} ${student.id ?? ''} ${student.key}`));
  let columns = allProblems, verdict = '', sort = 'name', reversed = false;
  /** @type {HTMLElement[]} By student, for the current columns. */
  let rows = [];

  const search = el('input', {type: 'search', id: 'search', placeholder: 'Search names and ids  /', 'aria-label': 'Search names and ids', 'aria-keyshortcuts': '/', autocomplete: 'off', input: update});
  const problemPicker = el('select', {id: 'problem', 'aria-label': 'Problem', change: layOut},
    el('option', {value: ''}, 'All problems'), report.problems.map((problem, i) => el('option', {value: i}, problem.id)));
  const kinds = Object.entries(kindsOfStudent).map(([kind, test]) => ({kind, n: everyone.filter(test).length})).filter(({n}, i) => n || !i);
  const kindPicker = el('select', {id: 'who', 'aria-label': 'Students', change: update}, kinds.map(({kind, n}) => el('option', {value: kind}, `${kind} (${n})`)));
  const present = new Set(/** @type {string[]} */ (everyone.flatMap(i => allProblems.map(problem => kindOf(i, problem)))));
  const chips = Object.entries(cellKinds).filter(([kind]) => present.has(kind)).map(([kind, title]) => {
    const figure = el('span');
    const click = () => {
      verdict = verdict === kind ? '' : kind;
      update();
    };
    return {kind, figure, button: el('button', {class: `chip ${kind}`, click, title}, el('b', {}, kind in verdictNames ? kind : title), ' ', figure)};
  });
  const status = el('p', {id: 'shown', role: 'status'});
  const head = el('tr', {role: 'row'}), foot = el('tr', {role: 'row'});
  const grid = el('table', {id: 'matrix', role: 'grid', 'data-series': 'column', 'aria-label': 'Verdicts by student and problem'},
    el('thead', {role: 'rowgroup'}, head), el('tfoot', {role: 'rowgroup'}, foot));
  const nobody = el('p', 'empty', everyone.length ? 'Nobody matches. ' : 'Nothing was submitted.', everyone.length > 0 && el('button', {click: clear}, 'Clear the filters'));
  const scroller = el('div', 'scroller', grid, nobody);
  const letters = report.students.map((student, i) => student.name.length + (student.id?.length ?? 0) + (student.unlisted ? 12 : 0) + (student.late || student.skipped || sentNothing(i) ? 9 : 0));
  scroller.style.setProperty('--letters', String(Math.max(0, ...letters)));
  const rowsChanged = navigable(grid);

  /** @type {(column: string, title: string, ...content: Child[]) => HTMLElement} */
  function heading(column, title, ...content) {
    const click = () => {
      reversed = sort === column && !reversed;
      sort = column;
      update();
    };
    return el('th', {role: 'columnheader', 'data-column': column}, el('button', {tabindex: -1, title, click}, ...content));
  }

  function layOut() {
    columns = problemPicker.value ? [Number(problemPicker.value)] : allProblems;
    rows = [];
    grid.style.setProperty('--columns', String(columns.length));
    setChildren(head, heading('name', 'Sort by name', el('span', 'label', 'Student')),
      heading('total', 'Sort by total', el('span', 'label', 'Total'), report.total > 0 && el('small', {}, `of ${number(report.total)}`)),
      columns.map(i => {
        const {id, title, weight} = report.problems[i], results = resultsOn(i);
        return heading(String(i), `Sort by ${title || id}`, el('bdi', 'label', id), weight !== 1 && el('small', {}, `weight ${+weight.toPrecision(4)}`),
          bar([...tally(results), ['rest', everyone.length - results.length]]));
      }));
    update();
  }

  function update() {
    const words = folded(search.value).split(/\s+/), ofKind = kindsOfStudent[kindPicker.value];
    const found = everyone.filter(i => ofKind(i) && words.every(word => searchable[i].includes(word)));
    const shown = found.filter(i => !verdict || columns.some(problem => kindOf(i, problem) === verdict));
    const keys = everyone.map(i => sortKey(sort, i));
    shown.sort((a, b) => (reversed ? -1 : 1) * (keys[a].map((value, i) => value - keys[b][i]).find(Boolean) ?? 0) || nameRanks[a] - nameRanks[b]);

    setRows(grid, shown.map(i => rows[i] ??= studentRow(i, columns)));
    for (const cell of head.cells) {
      // Names start ascending, and scores descending.
      if (cell.dataset.column === sort) cell.setAttribute('aria-sort', (sort === 'name') === reversed ? 'descending' : 'ascending');
      else cell.removeAttribute('aria-sort');
    }
    const cells = found.flatMap(i => columns.map(problem => kindOf(i, problem)));
    for (const {kind, figure, button} of chips) {
      figure.textContent = cells.filter(cell => cell === kind).length.toLocaleString('en');
      button.setAttribute('aria-pressed', String(kind === verdict));
    }
    setChildren(foot, el('th', {role: 'rowheader'}, 'Mean; AC of submitted'),
      el('td', {class: 'total', role: 'gridcell'}, shown.length ? number(Math.round(10 * shown.reduce((sum, i) => sum + report.students[i].total, 0) / shown.length) / 10) : '–'),
      columns.map(problem => {
        const results = shown.flatMap(i => resultsOf[i][problem] ?? []);
        return el('td', {role: 'gridcell'}, el('a', {href: hashOf({view: 'problems', problem: report.problems[problem].id}), tabindex: -1},
          el('b', {}, accepted(results).length), ` / ${results.length}`));
      }));
    grid.dataset.only = verdict;
    status.textContent = (shown.length < everyone.length ? `${shown.length.toLocaleString('en')} of ` : '') + count(everyone.length, 'student');
    nobody.hidden = shown.length > 0;
    scroller.scrollTop = 0;
    rowsChanged();
  }

  function clear() {
    search.value = verdict = '';
    kindPicker.selectedIndex = 0;
    update();
    search.focus();
  }

  search.addEventListener('keydown', event => {
    if (event.isComposing) return;
    if (event.key === 'Escape') {
      search.value = '';
      update();
    } else if ((event.key === 'Enter' || event.key === 'ArrowDown') && grid.tBodies.length) {
      event.preventDefault();
      focusCell(grid.rows[1].cells[columns.length ? 2 : 0]);
    }
  });
  layOut();
  return el('div', 'results',
    el('div', {class: 'filters', role: 'search'}, search, columns.length > 1 && problemPicker, kinds.length > 1 && kindPicker,
      el('div', {class: 'chips', role: 'group', 'aria-label': 'Verdict'}, chips.map(chip => chip.button)), status),
    scroller,
    el('footer', {}, el('span', {}, report.isolation),
      el('span', 'keys', el('kbd', {}, '← ↑ ↓ →'), ' move ', el('kbd', {}, 'Enter'), ' open or sort ', el('kbd', {}, '/'), ' search')));
}
