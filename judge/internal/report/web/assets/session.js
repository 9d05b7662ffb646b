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

/** @param {string} hash */
function rememberScrolls(hash) {
  session.scrolls[hash] = panes().map(pane => [pane.scrollLeft, pane.scrollTop]);
}

/** @param {string} hash */
function restoreScrolls(hash) {
  panes().forEach((pane, i) => {
    const [left, top] = session.scrolls[hash]?.[i] ?? [0, 0];
    pane.scrollTo(left, top);
  });
}
