// Shows the place that the address names.

const matrix = matrixView();

/** @type {{view: string, label: string, size?: number, render: (place: Place) => HTMLElement}[]} */
const views = [{view: 'results', label: 'Results', render: () => matrix}];
const {since, stress} = report;
if (report.problems.length) {
  views.push({view: 'problems', label: 'Problems', render: place => problemView(Math.max(0, report.problems.findIndex(({id}) => id === place.problem)))});
}
if (since) views.push({view: 'changes', label: 'Changes', size: since.changes?.length ?? 0, render: () => changesView(since)});
if (stress) views.push({view: 'stress', label: 'Stress', size: stress.flatMap(({findings}) => findings ?? []).length, render: () => stressView(stress)});
views.push({view: 'skipped', label: 'Not graded', size: report.skipped.length + report.errors.length, render: place => skippedView(place.student)});

const tabs = views.map(({view, label, size}) => el('a', {href: hashOf({view})}, label, size !== undefined && [' ', el('small', {}, size)]));
setChildren(byId('tabs'), tabs);

/** The hash of the view that is showing. */
let showing = '';
/** Whether the drawer was opened from that view, which Back then returns to. */
let cameFromView = false;
/** @type {Element[]} The links that Previous and Next go through. */
let series = [];
/** @type {Element|undefined} The link to the open submission. */
let currentLink;

/** @type {(link: Element|undefined) => (() => void)|undefined} */
const stepTo = link => link && (() => location.replace(link.getAttribute('href') ?? ''));

/** @param {Element} link */
function startSeries(link) {
  const list = link.closest('[data-series]');
  const column = list?.getAttribute('data-series') && link.closest('td')?.cellIndex;
  series = list ? [...list.querySelectorAll(`${column ? `td:nth-child(${column + 1}) > ` : ''}a[href*="&on="]`)] : [link];
}

/** @param {Place} place */
function showView(place) {
  const current = views.find(({view}) => view === place.view) ?? views[0], main = byId('view');
  const focused = main.contains(document.activeElement), scrolled = main.querySelector('nav');
  const [left, top] = [scrolled?.scrollLeft ?? 0, scrolled?.scrollTop ?? 0];
  main.replaceChildren(current.render(place));
  main.querySelector('nav')?.scrollTo(left, top);
  views.forEach((view, i) => tabs[i].setAttribute('aria-current', view === current ? 'page' : 'false'));
  if (focused) /** @type {HTMLElement} */ (main.querySelector('[aria-current]') ?? tabs[views.indexOf(current)]).focus();
}

function route() {
  const {view = 'results', problem, student, on} = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const result = resultsOf[report.students.findIndex(({key}) => key === student)]?.[report.problems.findIndex(({id}) => id === on)];
  const place = {view, problem, student: on === undefined ? student : undefined}, base = hashOf(place), wasOpen = drawer.open;
  if (!wasOpen || base !== showing) cameFromView = base === showing;
  if (!result) drawer.close();
  if (base !== showing) showView(place);
  showing = base;
  if (result) {
    const href = linkTo(result, place), isIt = (/** @type {Element} */ link) => link.isConnected && link.getAttribute('href') === href;
    currentLink = series.find(isIt) ?? [...byId('view').querySelectorAll('a')].find(isIt);
    if (currentLink && !series.includes(currentLink)) startSeries(currentLink);
    const at = currentLink ? series.indexOf(currentLink) : NaN;
    let closed = false;
    const close = () => {
      if (!closed) cameFromView ? history.back() : location.replace(base);
      closed = true;
    };
    showSubmission(result, {previous: stepTo(series[at - 1]), next: stepTo(series[at + 1]), close});
  } else if (wasOpen && currentLink instanceof HTMLElement) {
    currentLink.focus();
  }
}

document.addEventListener('click', event => {
  const link = /** @type {Element} */ (event.target).closest('#view a');
  if (link) startSeries(link);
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
addEventListener('hashchange', route);
route();
