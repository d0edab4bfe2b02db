// A sweep's true scores over two of its settings.
import { needsLog, shareAmong } from 'axes.js';
import { axisMenus, capitalised, card, html, isPhone, note, refill } from 'dom.js';
import { clipped, createFigure, widthOf } from 'figure.js';
import { contestName, measureName, scoreDigits, shortfall, standing } from 'groups.js';
import { estimate, readable, rounded } from 'numbers.js';
import { compareValues } from 'sortable.js';

const [LOWEST_CELL, TALLEST_CELL, USUAL_HEIGHT] = [54, 80, 320];
const LONGEST_LABEL = 160;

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
  const scales = contests.map((_, i) => {
    const means = shown.filter(g => g.contest === i && g.mean !== null).map(g => g.mean);
    return new Set(means).size > 1 ? shareAmong(means) : null;
  });
  return shown.map(group => {
    const [x, y] = placeOf(group);
    const [contest, scale] = [contests[group.contest], scales[group.contest]];
    const share = group.mean === null ? null : scale && scale(group.mean);
    return {
      x,
      y: worldsMeet ? [contestName(contest), readable(y)].filter(Boolean).join(': ') : y,
      group,
      share: share !== null && contest.lowest_first ? 1 - share : share,
    };
  }).sort((a, b) => compareValues(b.y, a.y) || compareValues(a.x, b.x));
}

/**
 * @param {Group} group
 * @param {number} digits
 */
function scoreLines({ mean, interval }, digits) {
  const { value, margin } = estimate(mean, interval, digits);
  return [mean === null ? '–' : value, margin];
}

/**
 * The fullest wording that fits in every cell: its mean, its interval and its flags.
 * @param {Sweep} sweep
 * @param {Cell[]} cells
 * @param {number} room
 */
function wordingFor(sweep, cells, room) {
  const digits = scoreDigits(sweep);
  /** @type {((group: Group) => string[])[]} */
  const wordings = [
    group => [...scoreLines(group, digits), `${standing(group).sign} ${shortfall(group)}`.trim()],
    group => [rounded(group.mean, 2), '', standing(group).sign]];
  return wordings.find(words => widthOf(cells.flatMap(({ group }) => words(group))) + 2 <= room) ||
    (group => ['', '', standing(group).sign]);
}

/**
 * @param {Cell[]} cells
 * @param {(group: Group) => string[]} words
 */
function cellMarks(cells, words) {
  const place = { x: 'x', y: 'y' };
  const ink = (/** @type {Cell} */ { share }) => (
    share === null ? 'var(--ink)' : share > 0.55 ? '#101814' : '#fff');
  const line = (/** @type {number} */ i, /** @type {object} */ looks) => Plot.text(cells,
    { ...place, fill: ink, text: (/** @type {Cell} */ { group }) => words(group)[i], ...looks });
  return [
    Plot.cell(cells, { ...place, inset: 1, r: 4, className: 'cells',
      fill: (/** @type {Cell} */ { share }) => (
        share === null ? 'var(--well)' : d3.interpolateViridis(0.12 + 0.85 * share)) }),
    Plot.cell(cells.filter(({ group }) => shortfall(group)),
      { ...place, inset: 3, r: 3, stroke: ink, strokeDasharray: '4 3', className: 'partial' }),
    line(0, { dy: -13, fontWeight: 600, className: 'means' }),
    line(1, { dy: 1, fontSize: 11, className: 'intervals' }),
    line(2, { dy: 16, className: 'flags' }),
  ];
}

/**
 * It always fits its place: narrow cells say less, and their labels stand upright.
 * @param {Sweep} sweep
 * @param {(string | undefined)[]} axes
 * @param {number} width
 * @param {(group: Group) => void} chosen
 * @returns {Drawing}
 */
function drawMap(sweep, axes, width, chosen) {
  if (!axes[1] && isPhone()) axes.reverse();
  const cells = cellsOf(sweep, axes);
  const columns = [...new Set(cells.map(({ x }) => x))].sort(compareValues);
  const rows = [...new Set(cells.map(({ y }) => y))];
  const tickFormat = (/** @type {string} */ value) => (
    clipped(readable(value), Math.min(LONGEST_LABEL, width / 3)));
  const marginLeft = rows.some(Boolean) ? 30 + widthOf(rows.map(tickFormat)) : 0;
  const [room, widest] = [(width - marginLeft) / columns.length, widthOf(columns.map(tickFormat))];
  const marginBottom = widest > room ? 30 + widest : 42;
  const height = d3.median([LOWEST_CELL * rows.length, USUAL_HEIGHT, TALLEST_CELL * rows.length]);
  const common = { type: 'band', padding: 0, tickSize: 0, tickFormat };
  const digits = scoreDigits(sweep);
  return {
    options: {
      width, height: height + marginBottom, marginLeft, marginRight: 0, marginTop: 2, marginBottom,
      x: { ...common, domain: columns, label: axes[0] || null,
        tickRotate: widest > room ? -90 : 0 },
      y: { ...common, domain: rows, label: axes[1] || null },
      marks: cellMarks(cells, wordingFor(sweep, cells, room)),
    },
    stops: cells.length,
    find: ([px, py], x, y) => d3.minIndex(cells, (/** @type {Cell} */ cell) => Math.hypot(
      x.apply(cell.x) + x.bandwidth / 2 - px, y.apply(cell.y) + y.bandwidth / 2 - py)),
    read: stop => {
      const { x, group } = cells[stop];
      const lines = [...sweep.varying.map(name => [name, readable(group.settings[name])]),
        [measureName(sweep), scoreLines(group, digits).join(' ')],
        ['repeats', `${group.repeats_done} of ${group.repeats}`], ['', standing(group).words]];
      return { x,
        lines: lines.filter(([, value]) => value).map(([name, value]) => ({ name, value })),
        marks: [Plot.cell([cells[stop]],
          { x: 'x', y: 'y', r: 4, stroke: 'var(--ink)', strokeWidth: 2 })] };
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
  return isPhone() ? axes.reverse() : axes;
}

/** @param {Sweep} sweep */
function caption({ varying, contests, groups }) {
  return '★ best, ≈ tied with it, ? untested, ✕ dropped; a dashed cell lacks repeats. ± is the ' +
    `95% interval. Lighter is better${contests.length > 1 ? ' within a world' : ''}` +
    `${contests.every(contest => contest.lowest_first) ? ', which is lower' : ''}` +
    `${needsLog(groups.map(group => group.mean)) ? ', on a log scale' : ''}. ` +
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
  const title = capitalised(measureName(sweep));
  const element = card('heatmap', title, [choices, figure.save], figure.element, explanation);
  return { element, update };
}
