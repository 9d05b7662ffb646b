// Shows the place that the address names.

const matrix = matrixView();

/** @type {{view: string, label: string, size?: number, render: (place: Place) => HTMLElement}[]} */
const views = [];
/** @type {(view: string, label: string, render: (place: Place) => HTMLElement, size?: number) => void} */
const addView = (view, label, render, size) => views.push({view, label, size, render});
const {since, stress, adjustments, advice} = report;
addView('results', 'Results', () => matrix);
if (report.problems.length) addView('problems', 'Problems', place => problemView(place.problem));
if (advice) addView('advice', 'Advice', () => adviceView(advice), advice.length);
if (adjustments) addView('adjustments', 'Adjustments', () => adjustmentsView(adjustments), adjustments.length);
if (since) addView('changes', 'Changes', () => changesView(since), since.changes?.length ?? 0);
if (stress) addView('stress', 'Stress', () => stressView(stress), stress.flatMap(s => s.findings ?? []).length);
addView('skipped', 'Not graded', place => skippedView(place.student),
  report.skipped.length + report.errors.length + report.unmatched.length);

const tabs = views.map(({view, label, size}) =>
  el('a', {href: hashOf({view})}, label, size !== undefined && [' ', el('small', {}, size)]));
setChildren(byId('tabs'), tabs);

/** @type {Map<string, HTMLElement>} Views by hash, kept so that what was opened in them stays open. */
const rendered = new Map();
/** The hash of the view that is showing. */
let showing = '';
/** Whether the drawer was opened from that view, which Back then returns to. */
let cameFromView = false;
/** @type {HTMLElement|undefined} The link to the open submission. */
let currentLink;

const listsInView = () => [...byId('view').querySelectorAll('[data-series]')];

/**
 * Finds a link in the view, if possible in the list that is being stepped through.
 * @param {string} href
 */
function linkIn(href) {
  const lists = listsInView();
  return [lists[session.series] ?? [], lists, byId('view')].flat().flatMap(list => [...list.querySelectorAll('a')])
    .find(link => link.getAttribute('href') === href);
}

/**
 * The links that Previous and Next go through: those of a list, or those of a
 * column of the matrix that its filter keeps.
 * @param {HTMLElement} link
 */
function seriesOf(link) {
  const list = link.closest('[data-series]'), {verdict} = session.choices;
  const links = [...list?.querySelectorAll('a[href*="&on="]') ?? [link]];
  if (list?.getAttribute('data-series') !== 'column') return links;
  return links.filter(other => {
    const cell = other.closest('td');
    const isKept = !verdict || other === link || cell?.className === verdict;
    return isKept && cell?.cellIndex === link.closest('td')?.cellIndex;
  });
}

/** @type {(link: Element|undefined) => (() => void)|undefined} */
const stepTo = link => link && (() => location.replace(link.getAttribute('href') ?? ''));

/** @param {Place} place */
function showView(place) {
  const current = views.find(({view}) => view === place.view) ?? views[0], main = byId('view'), hash = hashOf(place);
  const focused = main.contains(document.activeElement), nav = main.querySelector('nav');
  const navScroll = nav && {left: nav.scrollLeft, top: nav.scrollTop};
  if (showing) rememberScrolls(showing);
  const content = rendered.get(hash) ?? current.render(place);
  rendered.set(hash, content);
  main.replaceChildren(content);
  views.forEach((view, i) => tabs[i].setAttribute('aria-current', view === current ? 'page' : 'false'));
  const target = /** @type {HTMLElement} */ (main.querySelector('[aria-current]') ?? tabs[views.indexOf(current)]);
  if (focused) target.focus({preventScroll: true});
  restoreScrolls(hash);
  if (navScroll) main.querySelector('nav')?.scrollTo(navScroll);
  showing = hash;
}

/** @type {(result: Result, place: Place) => void} */
function openOver(result, place) {
  currentLink = linkIn(linkTo(result, place));
  const group = currentLink?.closest('.failure')?.querySelector('details');
  if (group) group.open = true;
  const series = currentLink ? seriesOf(currentLink) : [], at = currentLink ? series.indexOf(currentLink) : NaN;
  let closed = false;
  const close = () => {
    if (!closed) cameFromView ? history.back() : location.replace(hashOf(place));
    closed = true;
  };
  showSubmission(result, {previous: stepTo(series[at - 1]), next: stepTo(series[at + 1]), close});
}

function route() {
  const {view = 'results', problem, student, on} = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const row = resultsOf[report.students.findIndex(({key}) => key === student)];
  const result = row?.[report.problems.findIndex(({id}) => id === on)];
  const place = {view, problem, student: on === undefined ? student : undefined};
  const stays = hashOf(place) === showing, wasOpen = drawer.open;
  if (!wasOpen || !stays) cameFromView = stays;
  if (!result) drawer.close();
  if (!stays) showView(place);
  if (result) openOver(result, place);
  else if (wasOpen) currentLink?.focus();
}

document.addEventListener('click', event => {
  const list = /** @type {Element} */ (event.target).closest('#view [data-series]');
  if (list) session.series = listsInView().indexOf(list);
});
document.addEventListener('keydown', event => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (drawer.open || !matrix.isConnected) {
    location.hash = hashOf({view: 'results'});
    route();
  }
  /** @type {HTMLInputElement} */ (byId('search')).select();
  byId('search').focus();
});
addEventListener('pagehide', () => {
  rememberScrolls(showing);
  saveSession();
});
addEventListener('hashchange', route);
history.scrollRestoration = 'manual';
route();
