// What the reader has chosen and where they were, kept for Back and for reloading.

/**
 * @typedef {{search: string, problem: string, who: string, verdict: string, sort: string, reversed: boolean}} Choices
 * @typedef {object} Session
 * @property {Choices} choices Those of the matrix.
 * @property {Record<string, number[][]>} scrolls Of each pane, by the hash of its view.
 * @property {number} series Which of the view's lists is being stepped through.
 */

/** @type {Session} */
const session = {
  choices: {search: '', problem: '', who: '', verdict: '', sort: 'name', reversed: false}, scrolls: {}, series: -1,
};

// A browser may refuse storage to a file. Then only reloading forgets.
try {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (arrival.type !== 'navigate') Object.assign(session, JSON.parse(sessionStorage[location.pathname] ?? '{}'));
} catch {}

function saveSession() {
  try {
    sessionStorage[location.pathname] = JSON.stringify(session);
  } catch {}
}

const panes = () => [...document.querySelectorAll('#view, #view .scroller, #view .problems > *')];

/**
 * A place in the matrix is told from a group of rows, as the heights of those out of sight are only guesses.
 * @param {Element} pane
 */
const groupTops = pane => [...pane.querySelectorAll(':scope > #matrix > tbody')]
  .map(group => group.getBoundingClientRect().top - pane.getBoundingClientRect().top + pane.scrollTop);

/** @param {string} hash */
function rememberScrolls(hash) {
  session.scrolls[hash] = panes().map(pane => {
    const tops = groupTops(pane), group = tops.findLastIndex(top => top <= pane.scrollTop);
    return [pane.scrollLeft, pane.scrollTop - (tops[group] ?? 0), group];
  });
}

/** @param {string} hash */
function restoreScrolls(hash) {
  panes().forEach((pane, i) => {
    const [left, below, group] = session.scrolls[hash]?.[i] ?? [0, 0, -1];
    // A guessed height could put the next group in this one's place.
    const anchor = pane.querySelectorAll(':scope > #matrix > tbody')[group];
    anchor?.classList.add('laid-out');
    pane.scrollTo(left, below + (groupTops(pane)[group] ?? 0));
  });
}
