// Curves with bands. The read-out gives the values that they have at one and the same x.
import { countAxis, digitsFor, frame, valueAxis } from 'axes.js';
import { toggle } from 'dom.js';
import { createFigure, widthOf } from 'figure.js';
import { extent, rounded, whole } from 'numbers.js';

/**
 * A logarithmic axis shows no bands, and only values of the sign that the first curve ends with.
 * @param {Series[]} series
 * @returns {Series[]}
 */
function ofOneSign(series) {
  const [, last] = series.flatMap(({ points }) => points.filter(([, y]) => y).slice(-1))[0] || [];
  return series.map(one => ({
    ...one, points: one.points.map(([x, y]) => [x, Number(y) * Number(last) > 0 ? y : null]),
  }));
}

/**
 * A wide band may run off the chart, rather than flatten the curves.
 * @param {Series[]} series
 * @param {boolean} closeUp
 */
function heights(series, closeUp) {
  const points = series.flatMap(({ points: all }) => (
    closeUp ? all.filter(([x]) => x >= all[all.length - 1][0] / 5) : all));
  const [low, high] = extent(points.map(([, y]) => y));
  const room = closeUp ? 0 : (high - low) / 4 || Infinity;
  return points.flatMap(([, y, margin]) => (typeof y !== 'number' ? [] : [
    Math.max(y - (margin || 0), low - room), Math.min(y + (margin || 0), high + room)]));
}

/** @param {Series} series */
function seriesMarks({ points, colour, dash }) {
  const edge = (/** @type {number} */ side) => (/** @type {Point} */ [, y, margin]) => (
    typeof y === 'number' ? y + side * (margin || 0) : null);
  const isGap = (/** @type {number} */ i) => !points[i] || typeof points[i][1] !== 'number';
  const common = { x: '0', clip: true };
  return {
    band: points.some(([, , margin]) => margin) ? Plot.areaY(points,
      { ...common, y1: edge(-1), y2: edge(1), fill: colour, fillOpacity: 0.16 }) : null,
    line: [
      Plot.line(points, { ...common, y: '1', stroke: colour, strokeDasharray: dash,
        strokeWidth: points.length > 500 ? 1.1 : 1.7 }),
      Plot.dot(points.filter((_, i) => isGap(i - 1) && isGap(i + 1)),
        { x: '0', y: '1', fill: colour })],
  };
}

/**
 * Each name goes further right than the last, so that close levels stay readable.
 * @param {Level[]} levels
 */
function levelMarks(levels) {
  return [Plot.ruleY(levels, { y: 'y', stroke: 'var(--soft)', strokeDasharray: '3 4' }),
    levels.map(({ name, y }, i) => Plot.text([name], {
      y: [y], frameAnchor: 'left', fill: 'var(--soft)', stroke: 'var(--card)', strokeWidth: 5,
      dx: 8 + i * (widthOf(levels.map(level => level.name)) + 6),
    }))];
}

/**
 * @param {Series} series
 * @param {number} at
 * @returns {Point | undefined}
 */
function pointAt({ points }, at) {
  const found = points[d3.bisector((/** @type {Point} */ [x]) => x).left(points, at)];
  return found && found[0] === at ? found : undefined;
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @param {number} height
 * @returns {Drawing}
 */
function drawChart({ xLabel, yLabel, series, levels = [], view }, width, height) {
  const drawn = view.logY ? ofOneSign(series) : series;
  const shownLevels = view.logY ? [] : levels;
  /** @type {number[]} */
  const xs = d3.sort(new Set(series.flatMap(({ points }) => points.map(([x]) => x))));
  const y = valueAxis([...heights(drawn, Boolean(view.closeUp)), ...shownLevels.map(l => l.y)],
    yLabel, Math.max(3, height / 40), view.logY);
  const x = countAxis(xs, xLabel, width, Boolean(view.logX));
  const marks = drawn.map(seriesMarks);

  /** @param {number} stop */
  function read(stop) {
    const at = xs[stop];
    const lines = series.flatMap(one => {
      const [, value, margin, remark] = pointAt(one, at) || [];
      const text = [rounded(value, digitsFor(y)), margin && `± ${rounded(margin, 3)}`, remark];
      const { colour, name, short = name } = one;
      return typeof value === 'number' ?
        [{ name: short, colour, value: text.filter(Boolean).join(' ') }] : [];
    });
    const dots = drawn.map(one => Plot.dot([pointAt(one, at) || []],
      { x: '0', y: '1', fill: one.colour, clip: true }));
    return {
      x: at,
      lines: [{ name: xLabel, value: whole(at) }, ...lines],
      marks: [Plot.ruleX([at], { stroke: 'var(--soft)' }), dots],
    };
  }
  return {
    options: { ...frame(x, y, width, height),
      marks: [marks.map(({ band }) => band), marks.map(({ line }) => line).reverse(),
        levelMarks(shownLevels)] },
    keys: series.length > 1 || series.some(one => one.short) ? series : [],
    stops: xs.length,
    find: ([across], scale) => d3.bisectCenter(xs, scale.invert(across)),
    read,
  };
}

/**
 * @param {string} name
 * @param {number} height
 */
export function createChart(name, height) {
  /** @type {Chart} */
  let chart = { xLabel: '', yLabel: '', series: [], view: {} };
  const { element, save, redraw } = createFigure(name, width => drawChart(chart, width, height));

  /** @param {Chart} next */
  function show(next) {
    chart = next;
    redraw();
  }
  return { element, save, show };
}

/**
 * The buttons that set how a chart's axes are laid out.
 * @param {View} view
 * @param {() => void} redraw
 */
export function viewTools(view, redraw) {
  /** @type {[string, keyof View][]} */
  const tools = [['Log x', 'logX'], ['Log y', 'logY'], ['Close-up', 'closeUp']];
  return tools.map(([name, key]) => toggle(name, Boolean(view[key]), pressed => {
    view[key] = pressed;
    redraw();
  }));
}

/**
 * Whether the values are of one sign, and span so many powers of ten that they need a log axis.
 * @param {(Measure | undefined)[]} values
 */
export function needsLog(values) {
  const [low, high] = extent(values.filter(Boolean));
  return low <= high && (low > 0 ? high / low : high < 0 ? low / high : 0) > 1e4;
}
