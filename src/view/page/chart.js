// Curves with bands, on labelled axes. The pointer or the arrow keys read off values.
import { fill, html, svg } from './dom.js';
import { createFigure, label, uprightLabel, widthOf } from './figure.js';
import { brief, extent, rounded, whole } from './numbers.js';

const LEFT = 62;
const RIGHT = 16;
const BOTTOM = 42;
const LEGEND_ROW = 19;

/** @typedef {(value: number) => number} Scale */

/**
 * @param {number} low
 * @param {number} high
 * @param {number} wanted roughly how many
 * @param {number} finest
 */
function evenTicks(low, high, wanted, finest) {
  const rough = high / wanted - low / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(finest, power * ([1, 2, 5].find(size => size * power >= rough) || 10));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 */
function logarithmicTicks(low, high, wanted) {
  const powers = Array.from({ length: 19 }, (_, i) => 10 ** i);
  const within = (/** @type {number[]} */ ticks) => ticks.filter(x => x >= low && x <= high);
  const fine = within([0, ...powers.flatMap(power => [power, 3 * power])]);
  if (fine.length < 3) return evenTicks(low, high, wanted, 1);
  return fine.length <= wanted + 2 ? fine : within([0, ...powers]);
}

/** @param {Plot} plot */
function yRange({ series, levels = [], closeUp }) {
  const values = series.flatMap(({ points }) => {
    const from = closeUp && points.length ? points[points.length - 1][0] / 5 : 0;
    return points.filter(([x]) => x >= from).flatMap(([, ...ys]) => (closeUp ? ys[0] : ys));
  });
  const [low, high] = extent([...values, ...levels.map(level => level.y)]);
  if (low > high) return [0, 1];
  const margin = Math.max(high / 25 - low / 25, Math.abs(high) * 1e-9) || 0.5;
  return [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
}

/**
 * @param {Series} series
 * @param {Scale} x
 * @param {Scale} y
 */
function drawSeries({ points, colour }, x, y) {
  /** @type {Point[][]} */
  const stretches = [[]];
  for (const point of points) {
    if (point[1] === null) stretches.push([]);
    else stretches[stretches.length - 1].push(point);
  }
  const through = (/** @type {Point[]} */ some, /** @type {number} */ column) => some
    .filter(point => typeof point[column] === 'number')
    .map(point => `${x(point[0]).toFixed(1)} ${y(Number(point[column])).toFixed(1)}`).join('L');
  const lines = stretches.filter(some => some.length);
  const bands = lines.filter(some => through(some, 2))
    .map(some => `M${through(some, 2)}L${through([...some].reverse(), 3)}Z`);
  return [
    svg('path', { class: 'band', style: `fill:${colour}`, d: bands.join('') }),
    svg('path', {
      class: `line${points.length === 1 ? ' lone' : points.length > 500 ? ' dense' : ''}`,
      style: `stroke:${colour}`,
      d: lines.map(some => `M${through(some, 1)}h0`).join(''),
    }),
  ];
}

/**
 * @param {Series[]} series
 * @param {number} width
 */
function drawLegend(series, width) {
  let x = LEFT;
  let y = 10;
  const parts = series.flatMap(({ name, colour }) => {
    const room = widthOf(name) + 32;
    if (x > LEFT && x + room > width) [x, y] = [LEFT, y + LEGEND_ROW];
    const key = [svg('path', { class: 'line key', style: `stroke:${colour}`, d: `M${x} ${y}h13` }),
      label(name, x + 20, y, 'title')];
    x += room;
    return key;
  });
  return { parts, height: y + 16 };
}

/**
 * Each name goes further right than the last, so that close levels stay readable.
 * @param {Plot} plot
 * @param {Scale} y
 * @param {number} right
 */
function drawLevels({ levels = [] }, y, right) {
  let x = LEFT + 8;
  return levels.flatMap(level => {
    const name = label(level.name, x, y(level.y), 'halo');
    x += widthOf(level.name) + 10;
    return [svg('path', { class: 'level', d: `M${LEFT} ${y(level.y)}H${right}` }), name];
  }).sort((a, b) => a.tagName.localeCompare(b.tagName));
}

/**
 * @param {Plot} plot
 * @param {number} width
 * @param {number} plotHeight
 */
function drawPlot(plot, width, plotHeight) {
  const legend = drawLegend(plot.series.length > 1 ? plot.series : [], width);
  const top = plot.series.length > 1 ? legend.height : 8;
  const [right, bottom] = [Math.max(LEFT + 1, width - RIGHT), top + plotHeight];
  const xs = extent(plot.series.flatMap(series => series.points.map(point => point[0])));
  const [first, last] = xs[0] < xs[1] ? xs : [0, Math.max(1, xs[1])];
  const [low, high] = yRange(plot);
  const warp = plot.logarithmic ? Math.log1p : Number;
  /** @type {Scale} */
  const x = at => LEFT + (right - LEFT) * (warp(at) - warp(first)) / (warp(last) - warp(first));
  /** @type {Scale} */
  const y = at => bottom - plotHeight * ((at / 2 - low / 2) / (high / 2 - low / 2));
  const across = Math.max(3, (right - LEFT) / 80);
  const xTicks = (plot.logarithmic ? logarithmicTicks : evenTicks)(first, last, across, 1);
  const yTicks = evenTicks(low, high, Math.max(4, plotHeight / 27), 0);
  const grid = [...xTicks.map(tick => `M${x(tick)} ${bottom}v5`),
    ...yTicks.map(tick => `M${LEFT} ${y(tick)}H${right}`), `M${LEFT} ${bottom}H${right}`];
  const frame = { x: LEFT - 3, y: top, width: right - LEFT + 6, height: plotHeight + 2 };
  const curves = plot.series.map(series => drawSeries(series, x, y));
  const parts = [
    ...legend.parts,
    svg('path', { class: 'grid', d: grid.join('') }),
    ...xTicks.map(tick => label(brief(tick), x(tick), bottom + 15, 'middle')),
    ...yTicks.map(tick => label(brief(tick, 8), LEFT - 8, y(tick), 'end')),
    label(plot.xLabel, (LEFT + right) / 2, bottom + 34, 'middle title'),
    uprightLabel(plot.yLabel, (top + bottom) / 2),
    svg('svg', { ...frame, viewBox: Object.values(frame).join(' ') }, // clips a close-up
      ...curves.map(([band]) => band), ...curves.map(([, line]) => line).reverse()),
    ...drawLevels(plot, y, right),
  ];
  return { parts, height: bottom + BOTTOM, x, y, top, bottom };
}

/**
 * @param {Point[]} points not empty
 * @param {Scale} x
 * @param {number} pixel
 */
function nearest(points, x, pixel) {
  const distance = (/** @type {Point} */ point) => Math.abs(x(point[0]) - pixel);
  return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
}

/**
 * @param {Series} series
 * @param {Point} point
 */
function readingOf({ name, colour }, [, y, low, high]) {
  const band = low !== high && html('small', {}, ` ${rounded(low)} to ${rounded(high)}`);
  return html('div', {}, html('i', { style: `background:${colour}` }), `${name} `,
    html('b', {}, rounded(y, 5)), band);
}

/**
 * @param {string} name
 * @param {number} plotHeight
 */
export function createChart(name, plotHeight) {
  /** @type {Plot} */
  let plot = { xLabel: '', yLabel: '', logarithmic: false, series: [] };
  let drawn = drawPlot(plot, 0, plotHeight);
  let pixel = NaN;
  const cursor = svg('g', { class: 'cursor' });
  const figure = createFigure(name, width => {
    drawn = drawPlot(plot, width, plotHeight);
    return { height: drawn.height, parts: [...drawn.parts, cursor] };
  });
  const allPoints = () => plot.series.flatMap(series => series.points);

  /** @param {number} to NaN hides the cursor */
  function point(to) {
    const { x, y, top, bottom } = drawn;
    pixel = to;
    fill(cursor);
    if (Number.isNaN(to) || !allPoints().length) return figure.hush();
    const [at] = nearest(allPoints(), x, to);
    pixel = x(at);
    cursor.append(svg('path', { class: 'level', d: `M${pixel} ${top}V${bottom}` }));
    const readings = plot.series.filter(({ points }) => points.length).map(series => {
      const found = nearest(series.points, x, pixel);
      if (Math.abs(x(found[0]) - pixel) > 40) return null;
      if (found[1] !== null && y(found[1]) <= bottom) {
        cursor.append(svg('circle',
          { cx: x(found[0]), cy: y(found[1]), r: 3.5, style: `fill:${series.colour}` }));
      }
      return readingOf(series, found);
    });
    return figure.tell(pixel, top + plotHeight / 3,
      [html('b', {}, `${plot.xLabel}: ${whole(at)}`), ...readings]);
  }

  const { drawing } = figure;
  drawing.setAttribute('tabindex', '0');
  drawing.addEventListener('pointermove',
    event => point(event.clientX - drawing.getBoundingClientRect().left));
  for (const end of ['pointerleave', 'blur']) drawing.addEventListener(end, () => point(NaN));
  drawing.addEventListener('keydown', event => {
    const way = Number(event.key === 'ArrowRight') - Number(event.key === 'ArrowLeft');
    if (!way) return;
    const from = Number.isNaN(pixel) ? -way * Infinity : pixel + way * 3;
    const [low, high] = extent(
      allPoints().map(([x]) => drawn.x(x)).filter(place => (place - from) * way > 0));
    if (low <= high) point(way > 0 ? low : high);
  });

  /** @param {Plot} next */
  function show(next) {
    plot = next;
    figure.redraw();
    point(pixel);
  }
  return { element: figure.element, save: figure.save, show };
}
