// The verdict matrix: a row for each student, and a column for each problem.

/** @type {Record<string, string>} */
const cellKinds = {...verdictNames, unjudged: 'Not judged', none: 'Missing'};

/** @type {Record<string, (student: number) => unknown>} */
const kindsOfStudent = {
  'Everyone': () => true,
  'Submitted nothing': sentNothing,
  'Late': i => report.students[i].late,
  'Adjusted': i => adjustmentsOf[i].some(Boolean),
  'Not on the roster': i => report.students[i].unlisted,
  'With skipped files': i => report.students[i].skipped,
  'With a provisional total': i => report.students[i].pending,
};

/** @type {number[]} By student. */
const nameRanks = [];
const collator = new Intl.Collator(undefined, {numeric: true});
everyone.toSorted((a, b) => collator.compare(report.students[a].name, report.students[b].name))
  .forEach((student, rank) => { nameRanks[student] = rank; });

/**
 * What a column sorts by. Problems put the best first: by score, verdict and time.
 * @type {(column: string, student: number) => number[]}
 */
function sortKey(column, student) {
  if (column === 'name') return [nameRanks[student]];
  if (column === 'total') return [-report.students[student].total];
  const result = resultsOf[student][Number(column)], adjusted = adjustmentsOf[student][Number(column)]?.score;
  if (!result) return [-(adjusted ?? 0), verdicts.length];
  return [-result.score, verdicts.indexOf(result.verdict), result.failed, result.time];
}

/** @type {(shown: number[], columns: number[]) => Child[]} */
function footerCells(shown, columns) {
  const mean = shown.reduce((sum, i) => sum + report.students[i].total, 0) / shown.length;
  return [
    el('th', {role: 'rowheader'}, 'Mean; AC of submitted'),
    el('td', {class: 'total', role: 'gridcell'}, shown.length ? number(Math.round(10 * mean) / 10) : '–'),
    columns.map(problem => el('td', {role: 'gridcell'},
      el('a', {href: hashOf({view: 'problems', problem: report.problems[problem].id}), tabindex: -1},
        el('b', {}, shown.filter(i => kindOf(i, problem) === 'AC').length), ` / ${submitters(problem, shown)}`))),
  ];
}

/**
 * The filters in words, for paper, which has no controls.
 * @param {Choices} choices
 */
function filterWords({search, problem, who, verdict}) {
  const words = [
    search.trim() && `search “${search.trim()}”`, problem && `problem ${problem}`, who.toLowerCase(),
    verdict && cellKinds[verdict].toLowerCase(),
  ].filter(Boolean);
  return words.length ? `Only: ${words.join('; ')}` : '';
}

function matrixView() {
  const {choices} = session, allProblems = [...report.problems.keys()];
  let columns = allProblems;
  /** @type {HTMLElement[]} By student, for the current columns. */
  let rows = [];

  const search = el('input', {
    type: 'search', id: 'search', value: choices.search, placeholder: 'Search names and ids  /', autocomplete: 'off',
    'aria-label': 'Search names and ids', 'aria-keyshortcuts': '/', input: update,
  });
  const option = (/** @type {string} */ value, /** @type {string} */ label, /** @type {string} */ chosen) =>
    el('option', {value, selected: value === chosen && ''}, label);
  const problemPicker = el('select', {id: 'problem', 'aria-label': 'Problem', change: layOut},
    option('', 'All problems', ''), report.problems.map(({id}) => option(id, id, choices.problem)));
  const kinds = Object.entries(kindsOfStudent).map(([kind, test]) => ({kind, n: everyone.filter(test).length}))
    .filter(({n}, i) => n || !i);
  const kindPicker = el('select', {id: 'who', 'aria-label': 'Students', change: update},
    kinds.map(({kind, n}, i) => option(i ? kind : '', `${kind} (${n})`, choices.who)));
  const present = new Set(/** @type {string[]} */ (everyone.flatMap(i => allProblems.map(p => kindOf(i, p)))));
  // The report may have been made again since these were chosen.
  if (!present.has(choices.verdict)) choices.verdict = '';
  if (Number(choices.sort) >= allProblems.length) choices.sort = 'name';
  const chips = Object.entries(cellKinds).filter(([kind]) => present.has(kind)).map(([kind, title]) => {
    const figure = el('span'), label = el('b', {}, kind in verdictNames ? kind : title);
    const click = () => {
      choices.verdict = choices.verdict === kind ? '' : kind;
      update();
    };
    return {kind, figure, button: el('button', {class: `chip ${kind}`, click, title}, label, ' ', figure)};
  });
  const status = el('p', {id: 'shown', role: 'status'}), filters = el('p', {id: 'filtered'});
  const head = el('tr', {role: 'row'}), foot = el('tr', {role: 'row'});
  const grid = el('table',
    {id: 'matrix', role: 'grid', 'data-series': 'column', 'aria-label': 'Verdicts by student and problem'},
    el('thead', {role: 'rowgroup'}, head), el('tfoot', {role: 'rowgroup'}, foot));
  const noMatch = ['Nobody matches. ', el('button', {click: clear}, 'Clear the filters')];
  const nobody = el('p', 'empty', everyone.length ? noMatch : 'Nothing was submitted.');
  const scroller = el('div', 'scroller', grid, nobody);
  const letters = report.students.map(({name, id = '', unlisted, late, skipped}, i) =>
    name.length + id.length + (unlisted ? 12 : 0) + (late || skipped || sentNothing(i) ? 9 : 0));
  scroller.style.setProperty('--letters', String(Math.max(0, ...letters)));
  scroller.style.setProperty('--digits', String(Math.max(0, ...report.students.map(s => number(s.total).length))));
  const rowsChanged = navigable(grid);

  /** @type {(column: string, title: string, ...content: Child[]) => HTMLElement} */
  function heading(column, title, ...content) {
    const click = () => {
      choices.reversed = choices.sort === column && !choices.reversed;
      choices.sort = column;
      update();
    };
    return el('th', {role: 'columnheader', 'data-column': column},
      el('button', {tabindex: -1, title, click}, ...content));
  }

  function layOut() {
    choices.problem = problemPicker.value;
    columns = choices.problem ? [problemPicker.selectedIndex - 1] : allProblems;
    rows = [];
    grid.style.setProperty('--columns', String(columns.length));
    grid.classList.toggle('wide', columns.length > 8);
    setChildren(head, heading('name', 'Sort by name', el('span', 'label', 'Student')),
      heading('total', 'Sort by total', el('span', 'label', 'Total'),
        report.total > 0 && el('small', {}, `of ${number(report.total)}`)),
      columns.map(i => {
        const {id, title, weight} = report.problems[i], results = resultsOn(i);
        return heading(String(i), `Sort by ${title || id}`, el('bdi', 'label', id),
          weight !== 1 && el('small', {}, `weight ${+weight.toPrecision(4)}`),
          bar([...tally(results), ['rest', everyone.length - results.length]]));
      }));
    update();
  }

  function update() {
    Object.assign(choices, {search: search.value, who: kindPicker.value});
    const {verdict, sort, reversed} = choices;
    const found = everyone.filter(kindsOfStudent[choices.who || 'Everyone']).filter(matching(choices.search));
    const shown = found.filter(i => !verdict || columns.some(problem => kindOf(i, problem) === verdict));
    const keys = everyone.map(i => sortKey(sort, i)), direction = reversed ? -1 : 1;
    shown.sort((a, b) =>
      direction * (keys[a].map((value, i) => value - keys[b][i]).find(Boolean) ?? 0) || nameRanks[a] - nameRanks[b]);

    setRows(grid, shown.map(i => rows[i] ??= studentRow(i, columns)));
    // Names start ascending, and scores descending.
    const order = (sort === 'name') === reversed ? 'descending' : 'ascending';
    for (const cell of head.cells) {
      if (cell.dataset.column === sort) cell.setAttribute('aria-sort', order);
      else cell.removeAttribute('aria-sort');
    }
    const cells = found.flatMap(i => columns.map(problem => kindOf(i, problem)));
    for (const {kind, figure, button} of chips) {
      figure.textContent = cells.filter(cell => cell === kind).length.toLocaleString('en');
      button.setAttribute('aria-pressed', String(kind === verdict));
    }
    setChildren(foot, ...footerCells(shown, columns));
    grid.dataset.only = verdict;
    const part = shown.length < everyone.length ? `${shown.length.toLocaleString('en')} of ` : '';
    status.textContent = part + count(everyone.length, 'student');
    filters.textContent = filterWords(choices);
    nobody.hidden = shown.length > 0;
    scroller.scrollTop = 0;
    rowsChanged();
  }

  function clear() {
    search.value = choices.verdict = '';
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
    el('div', {class: 'filters', role: 'search'},
      search, allProblems.length > 1 && problemPicker, kinds.length > 1 && kindPicker,
      el('div', {class: 'chips', role: 'group', 'aria-label': 'Verdict'}, chips.map(chip => chip.button)),
      filters, status),
    scroller,
    el('footer', {}, el('span', {}, report.isolation), el('span', 'keys',
      el('kbd', {}, '← ↑ ↓ →'), ' move ', el('kbd', {}, 'Enter'), ' open or sort ', el('kbd', {}, '/'), ' search')));
}
