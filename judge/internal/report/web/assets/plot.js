// Each submission's time against its limit, with a lane for each language and limit.

/**
 * @param {Result[]} results Those that ran.
 * @param {Place} place
 */
function timePlot(results, place) {
  /** @type {Record<string, Result[]>} */
  const byLane = {};
  for (const result of results) (byLane[`${result.language} ${result.limit}`] ??= []).push(result);
  const lanes = Object.keys(byLane).sort(collator.compare).map(lane => byLane[lane]);
  const laneHeight = Math.max(38, 130 / lanes.length), height = lanes.length * laneHeight;
  const longest = results.reduce((most, result) => Math.max(most, result.time, result.limit), 10) * 2.5;
  const x = (/** @type {number} */ ms) => `${(2 + 98 * Math.log(Math.max(1, ms)) / Math.log(longest)).toFixed(2)}%`;
  const ticks = [1, 10, 100, 1e3, 1e4, 1e5].filter(ms => ms * 1.3 < longest);

  const drawLane = (/** @type {Result[]} */ own, /** @type {number} */ lane) => {
    const [{limit}] = own, top = lane * laneHeight;
    return svg('g', {},
      svg('rect', {class: 'over', x: x(limit), y: top + 2, width: '100%', height: laneHeight - 4}),
      svg('line', {class: 'limit', x1: x(limit), x2: x(limit), y1: top + 2, y2: top + laneHeight - 2}),
      own.map((result, i) => {
        // The golden ratio spreads the marks evenly over the lane's height.
        const y = top + 8 + (laneHeight - 16) * ((0.5 + i * 0.618034) % 1), at = x(result.time);
        return svg('a', {href: linkTo(result, place), tabindex: -1, class: result.verdict},
          svg('title', {}, `${report.students[result.student].name}: ${result.verdict}, ${duration(result.time)}`),
          result.verdict === 'AC' ? svg('circle', {cx: at, cy: y, r: 3}) : svg('text', {x: at, y}, '×'));
      }));
  };
  const drawTick = (/** @type {number} */ ms) => [
    svg('line', {class: 'tick', x1: x(ms), x2: x(ms), y1: 0, y2: height}),
    svg('text',
      {class: 'scale', x: x(ms), y: height + 14, 'text-anchor': ms > 1 ? 'middle' : 'start', dx: ms > 1 ? 0 : -6},
      ms < 1000 ? `${ms}ms` : `${ms / 1000}s`),
  ];
  const labels = lanes.map(([{language, limit}]) => {
    const label = el('div', {}, el('b', {}, language), el('small', {}, `limit ${duration(limit)}`));
    label.style.height = `${laneHeight}px`;
    return label;
  });
  const over = results.filter(result => result.time > result.limit).length;
  const summary = `Times of ${count(results.length, 'submission')}, of which ${over} passed the limit`;
  return el('div', 'plot', el('div', {}, labels),
    svg('svg', {height: height + 20, role: 'img', 'aria-label': summary}, ticks.map(drawTick), lanes.map(drawLane)));
}
