// A sweep's true scores over two of its settings.
import { axisMenus, card, html, note, refill } from 'dom.js';
import { createFigure, widthOf } from 'figure.js';
import { compareValues, contestName, measureName, shortfall, standing } from 'groups.js';
import { estimate, extent, readable } from 'numbers.js';

const [LOWEST_CELL, TALLEST_CELL, USUAL_HEIGHT] = [54, 80, 320];
const PHONE_WIDTH = 560;
const LONGEST_LABEL = 22;

/** @typedef {{ x: string, y: string, group: Group, share: number | null }} Cell */

/**
 * One for each place, holding the best combination there. Worlds never share a cell, or a scale
 * of colours.
 * @param {Sweep} sweep
 * @param {(string | undefined)[]} axes
 * @returns {Cell[]}
 */
function cellsOf({ groups, contests }, axes) {
  const placeOf = (/** @type {Group} */ group) => axes.map(name => (
    name ? group.settings[name] || '–' : ''));
  /** @type {Map<string, Group[]>} */
  const places = d3.group(groups, (/** @type {Group} */ group) => JSON.stringify(placeOf(group)));
  const worldsMeet = [...places.values()].some(all => all.some(g => g.contest !== all[0].contest));
  const shown = [...places.values()].flatMap(all => (
    all.filter((group, i) => !i || group.contest !== all[i - 1].contest)));
  const ranges = contests.map((_, i) => extent(shown.map(g => (g.contest === i ? g.mean : null))));
  return shown.map(group => {
    const [x, y] = placeOf(group);
    const [contest, [low, high]] = [contests[group.contest], ranges[group.contest]];
    const share = group.mean === null || low >= high ? null : (group.mean - low) / (high - low);
    return {
      x,
      y: worldsMeet ? [contestName(contest), readable(y)].filter(Boolean).join(': ') : y,
      group,
      share: share !== null && contest.lowest_first ? 1 - share : share,
    };
  }).sort((a, b) => compareValues(b.y, a.y) || compareValues(a.x, b.x));
}

/** @param {Group} group */
function scoreLines(group) {
  const { value, margin } = estimate(group.mean, group.interval);
  return [group.mean === null ? '–' : value, margin];
}

/** @param {Cell[]} cells */
function cellMarks(cells) {
  const place = { x: 'x', y: 'y' };
  const ink = (/** @type {Cell} */ { share }) => (
    share === null ? 'var(--ink)' : share > 0.55 ? '#101814' : '#fff');
  const line = (/** @type {(group: Group) => string} */ text, /** @type {object} */ looks) => (
    Plot.text(cells,
      { ...place, fill: ink, text: (/** @type {Cell} */ c) => text(c.group), ...looks }));
  return [
    Plot.cell(cells, { ...place, inset: 1, r: 4, className: 'cells',
      fill: (/** @type {Cell} */ { share }) => (
        share === null ? 'var(--well)' : d3.interpolateViridis(0.12 + 0.85 * share)) }),
    Plot.cell(cells.filter(({ group }) => shortfall(group)),
      { ...place, inset: 3, r: 3, stroke: ink, strokeDasharray: '4 3', className: 'partial' }),
    line(group => scoreLines(group)[0], { dy: -13, fontWeight: 600, className: 'means' }),
    line(group => scoreLines(group)[1], { dy: 1, fontSize: 11, className: 'intervals' }),
    line(group => `${standing(group).sign} ${shortfall(group)}`.trim(),
      { dy: 16, className: 'flags' }),
  ];
}

/** @param {string} value */
function clipped(value) {
  const label = readable(value);
  return label.length > LONGEST_LABEL ? `…${label.slice(1 - LONGEST_LABEL)}` : label;
}

/**
 * A map too wide for its place scrolls, so that every cell stays readable.
 * @param {Sweep} sweep
 * @param {(string | undefined)[]} axes
 * @param {number} room
 * @param {(group: Group) => void} chosen
 * @returns {Drawing}
 */
function drawMap(sweep, axes, room, chosen) {
  const cells = cellsOf(sweep, axes);
  const columns = [...new Set(cells.map(({ x }) => x))].sort(compareValues);
  const rows = [...new Set(cells.map(({ y }) => y))];
  const marginLeft = rows.some(Boolean) ? 30 + widthOf(rows.map(clipped)) : 0;
  const narrowest = 6 + widthOf([...columns.map(clipped), ...cells.flatMap(({ group }) => (
    [...scoreLines(group), shortfall(group)]))]);
  const common = { type: 'band', padding: 0, tickSize: 0, tickFormat: clipped };
  return {
    options: {
      width: Math.max(room, marginLeft + narrowest * columns.length),
      height: 44 + d3.median([LOWEST_CELL * rows.length, USUAL_HEIGHT, TALLEST_CELL * rows.length]),
      marginLeft, marginRight: 0, marginTop: 2, marginBottom: 42,
      x: { ...common, domain: columns, label: axes[0] || null },
      y: { ...common, domain: rows, label: axes[1] || null },
      marks: cellMarks(cells),
    },
    stops: cells.length,
    find: ([px, py], x, y) => d3.minIndex(cells, (/** @type {Cell} */ cell) => Math.hypot(
      x.apply(cell.x) + x.bandwidth / 2 - px, y.apply(cell.y) + y.bandwidth / 2 - py)),
    read: stop => {
      const { x, y, group } = cells[stop];
      const lines = [...sweep.varying.map(name => [name, readable(group.settings[name])]),
        [measureName(sweep), scoreLines(group).join(' ')],
        ['repeats', `${group.repeats_done} of ${group.repeats}`], ['', standing(group).words]];
      return { x, y,
        lines: lines.filter(([, value]) => value).map(([name, value]) => ({ name, value })),
        marks: Plot.cell([cells[stop]],
          { x: 'x', y: 'y', r: 4, stroke: 'var(--ink)', strokeWidth: 2 }) };
    },
    choose: stop => chosen(cells[stop].group),
  };
}

/**
 * The two settings with the most values. On a phone, the one with more runs down the screen.
 * @param {Sweep} sweep
 */
function usualAxes({ varying, groups }) {
  const count = (/** @type {number} */ i) => new Set(groups.map(g => g.settings[varying[i]])).size;
  const axes = varying.map((_, i) => i).sort((a, b) => count(b) - count(a) || b - a).slice(0, 2);
  return innerWidth < PHONE_WIDTH ? axes.reverse() : axes;
}

/** @param {Sweep} sweep */
function caption({ varying, contests }) {
  return '★ best, ≈ tied with it, ✕ dropped; a dashed cell lacks repeats. ± is the 95% interval, ' +
    `and lighter is better${contests.length > 1 ? ' within a world' : ''}. ` +
    `${varying.length > 2 ? 'A cell shows the best over the other settings. ' : ''}` +
    'Choose a cell to see its runs.';
}

/**
 * @param {Sweep} sweep
 * @param {(group: Group) => void} chosen
 */
export function createHeatmap(sweep, chosen) {
  let axes = usualAxes(sweep);
  const choices = html('div', { class: 'tools' });
  const explanation = note();
  const figure = createFigure('Heat map', width => (
    drawMap(sweep, [0, 1].map(i => sweep.varying[axes[i]]), width, chosen)));

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    refill(choices, sweep.varying, () => {
      axes = usualAxes(sweep);
      return sweep.varying.length > 1 ? axisMenus(sweep.varying, axes, figure.redraw) : [];
    });
    explanation.textContent = caption(sweep);
    figure.redraw();
  }
  const title = measureName(sweep).replace(/^./, first => first.toUpperCase());
  const element = card('heatmap', title, [choices, figure.save], figure.element, explanation);
  return { element, update };
}
