// Curves with bands. The read-out gives the values that they have at one and the same x.
import { countAxis, frame, valueAxis } from 'axes.js';
import { toggle } from 'dom.js';
import { createFigure, widthOf } from 'figure.js';
import { digitsWithin, extent, rounded, whole } from 'numbers.js';

/**
 * @param {Series} series
 * @returns {Series}
 */
function withoutBand(series) {
  return { ...series, points: series.points.map(([x, y]) => [x, y]) };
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
function drawChart({ xLabel, yLabel, series: all, levels = [], view }, width, height) {
  const series = all.filter(one => !one.isHidden);
  const drawn = view.logY ? series.map(withoutBand) : series;
  /** @type {number[]} */
  const xs = d3.sort(new Set(series.flatMap(({ points }) => points.map(([x]) => x))));
  const kept = view.closeUp || view.logY ? [] : levels.map(level => level.y);
  const y = valueAxis([...heights(drawn, Boolean(view.closeUp)), ...kept],
    yLabel, Math.max(3, height / 40), view.logY);
  const shownLevels = levels.filter(level => level.y >= y.domain[0] && level.y <= y.domain[1]);
  const x = countAxis(xs, xLabel, width, Boolean(view.logX));
  const marks = drawn.map(seriesMarks);
  const digits = digitsWithin(y.domain);

  /** @param {number} stop */
  function read(stop) {
    const at = xs[stop];
    const lines = series.flatMap(one => {
      const [, value, margin, remark] = pointAt(one, at) || [];
      const text = [rounded(value, digits), margin && `± ${rounded(margin, 3)}`, remark];
      const { colour, name, short = name } = one;
      return typeof value === 'number' ?
        [{ name: short, colour, value: text.filter(Boolean).join(' ') }] : [];
    });
    const dots = drawn.map(one => Plot.dot([pointAt(one, at) || []],
      { x: '0', y: '1', fill: one.colour, clip: true }));
    return {
      x: at,
      lines: [{ name: xLabel, value: Number.isInteger(at) ? whole(at) : rounded(at) }, ...lines],
      marks: [Plot.ruleX([at], { stroke: 'var(--soft)' }), dots],
    };
  }
  return {
    options: { ...frame(x, y, width, height),
      marks: [marks.map(({ band }) => band), marks.map(({ line }) => line).reverse(),
        levelMarks(shownLevels)] },
    keys: all.length > 1 || all.some(one => one.short) ?
      all.map(one => ({ ...one, points: undefined })) : [],
    stops: xs.length,
    find: ([across], scale) => d3.bisectCenter(xs, scale.invert(across)),
    read,
  };
}

/**
 * @param {string} title
 * @param {number} height
 */
export function createChart(title, height) {
  /** @type {Chart} */
  let chart = { xLabel: '', yLabel: '', series: [], view: {} };
  /** @type {Map<string, boolean>} by name, where the user has chosen */
  const hidden = new Map();

  /** @param {Series} series */
  function switchable(series) {
    const { name } = series;
    const isHidden = hidden.has(name) ? hidden.get(name) : series.isHidden;
    const flip = () => {
      hidden.set(name, !isHidden);
      redraw();
    };
    return { ...series, isHidden, flip: chart.series.length > 1 || isHidden ? flip : undefined };
  }
  const { element, save, redraw } = createFigure(title, width => (
    drawChart({ ...chart, series: chart.series.map(switchable) }, width, height)));

  /** @param {Chart} next */
  function show(next) {
    chart = next;
    redraw();
  }
  return { element, save, show };
}

const VIEW_NAMES = { logX: 'Log x', logY: 'Log y', closeUp: 'Close-up' };

/**
 * Buttons that lay out the axes. Each follows the data until the user presses it.
 * @param {() => void} redraw
 * @param {(keyof View)[]} keys
 */
export function createViewTools(redraw, keys = ['logX', 'logY', 'closeUp']) {
  /** @type {View} */
  let chosen = {};
  const buttons = keys.map(key => toggle(VIEW_NAMES[key], pressed => {
    chosen[key] = pressed;
    redraw();
  }));

  /** @param {View} suggested */
  function view(suggested) {
    const result = { ...suggested, ...chosen };
    keys.forEach((key, i) => buttons[i].setAttribute('aria-pressed', String(Boolean(result[key]))));
    return result;
  }
  return { buttons, view, forget: () => { chosen = {}; } };
}
