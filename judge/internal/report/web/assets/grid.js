// A long table that stays quick, and is one stop for the Tab key.

/**
 * Puts rows in small groups, of which the browser lays out only those in sight.
 * @type {(grid: HTMLTableElement, rows: HTMLElement[]) => void}
 */
function setRows(grid, rows) {
  for (const group of [...grid.tBodies]) group.remove();
  for (let i = 0; i < rows.length; i += 16) {
    const some = rows.slice(i, i + 16), group = el('tbody', {role: 'rowgroup'}, some);
    group.style.setProperty('--rows', String(some.length));
    grid.insertBefore(group, grid.tFoot);
  }
}

/** @param {Element} cell */
const targetIn = cell => /** @type {HTMLElement} */ (cell.querySelector(':scope > a, :scope > button') ?? cell);

/**
 * @param {HTMLTableElement} grid
 * @returns {() => void} To call when the rows have changed.
 */
function navigable(grid) {
  /** @type {HTMLElement|undefined} */
  let stop;
  const setStop = (/** @type {HTMLElement} */ target) => {
    if (stop) stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  };
  grid.addEventListener('focusin', event => setStop(/** @type {HTMLElement} */ (event.target)));
  grid.addEventListener('keydown', event => {
    const cell = /** @type {HTMLTableCellElement} */ (/** @type {Element} */ (event.target).closest('td, th'));
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement), whole = event.ctrlKey || event.metaKey;
    const page = Math.max(1, Math.floor((grid.parentElement?.clientHeight ?? 0) / row.offsetHeight) - 4);
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-page, 0], PageDown: [page, 0],
      Home: [whole ? -Infinity : 0, -Infinity], End: [whole ? Infinity : 0, Infinity],
    };
    const move = moves[event.key];
    if (!move || event.altKey || whole && event.key !== 'Home' && event.key !== 'End') return;
    event.preventDefault();
    const within = (/** @type {number} */ i, /** @type {number} */ length) => Math.max(0, Math.min(length - 1, i));
    const {cells} = grid.rows[within(row.rowIndex + move[0], grid.rows.length)];
    focusCell(cells[within(cell.cellIndex + move[1], cells.length)]);
  });
  return () => {
    if (!stop?.isConnected) setStop(targetIn((grid.tBodies[0]?.rows[0] ?? grid.rows[0]).cells[0]));
  };
}

/** @param {Element} cell */
function focusCell(cell) {
  const target = targetIn(cell);
  target.tabIndex = 0;
  target.focus({preventScroll: true});
  cell.scrollIntoView({block: 'nearest', inline: 'nearest'});
}
