// A sweep's true scores over two of its settings.
import { card, html, menu, note, refill, svg } from './dom.js';
import { createFigure, label, uprightLabel, widthOf } from './figure.js';
import { extent, rounded } from './numbers.js';
import { scoreText } from './scores.js';

// From dark to light, in even steps of lightness.
const RAMP = [[52, 40, 104], [52, 94, 141], [33, 145, 140], [94, 201, 98], [240, 229, 70]];
const RAMP_STEPS = 24;

/** @typedef {(cell: SVGElement, group: Group, x: number, y: number) => void} Enliven */

/** @param {number} share from 0 to 1 */
function rampColour(share) {
  const place = share * (RAMP.length - 1);
  const below = Math.min(Math.floor(place), RAMP.length - 2);
  return `rgb(${RAMP[below].map((from, i) => (
    Math.round(from + (RAMP[below + 1][i] - from) * (place - below))))})`;
}

/**
 * Numbers by size, and anything else by alphabet.
 * @param {string} a
 * @param {string} b
 */
export function compareValues(a, b) {
  return Number(a) - Number(b) || a.localeCompare(b);
}

/**
 * @param {Sweep} sweep
 * @param {Group} group
 */
export function groupName({ varying }, { values }) {
  return varying.map((name, i) => `${name} ${values[i] || '–'}`).join(', ') || 'all runs';
}

/**
 * @param {number[]} range
 * @param {number} x of its right end
 * @param {number} y
 */
function colourKey([low, high], x, y) {
  const left = x - widthOf(rounded(high)) - 6 - RAMP_STEPS * 5;
  return [
    label(`true score ${rounded(low)}`, left - 6, y, 'end'),
    ...Array.from({ length: RAMP_STEPS }, (_, i) => svg('rect', {
      x: left + 5 * i, y: y - 5, width: 5.5, height: 10, fill: rampColour(i / (RAMP_STEPS - 1)),
    })),
    label(rounded(high), left + RAMP_STEPS * 5 + 6, y),
  ];
}

/**
 * @param {Sweep} sweep
 * @param {number[]} axes the places in `varying` of x and y; -1 for none
 * @param {number} width
 * @param {Enliven} enliven
 */
function drawMap({ groups, varying }, axes, width, enliven) {
  const keyOf = (/** @type {Group} */ group) => axes.map(axis => group.values[axis] || '–');
  const [columns, rows] = [0, 1].map(axis => (
    [...new Set(groups.map(group => keyOf(group)[axis]))].sort(compareValues)));
  const best = new Map([...groups].reverse().map(group => [JSON.stringify(keyOf(group)), group]));
  const range = extent([...best.values()].map(group => group.mean));
  const left = axes[1] < 0 ? 0 : 32 + Math.min(extent(rows.map(widthOf))[1], width / 4);
  const [w, h] = [(width - left) / columns.length, Math.min(64, 290 / rows.length)];
  const [top, bottom] = [28, 28 + h * rows.length];
  const cells = [...best.values()].map(group => {
    const [column, row] = keyOf(group);
    const [x, y] = [left + w * columns.indexOf(column), bottom - h * (rows.indexOf(row) + 1)];
    const share = range[0] < range[1] ? (Number(group.mean) - range[0]) / (range[1] - range[0]) : 1;
    const paint = group.mean === null ? 'var(--well)' : rampColour(share);
    const ink = group.mean === null ? '' : share > 0.55 ? 'on-light' : 'on-dark';
    const gap = Math.min(w, h) > 12 ? 2 : 0;
    const cell = svg('g', { class: 'cell' },
      svg('rect', { x, y, width: w - gap, height: h - gap, rx: 2 * gap, style: `fill:${paint}` }),
      w > widthOf(rounded(group.mean)) + 4 && h > 16 &&
        label(rounded(group.mean), x + w / 2 - 1, y + h / 2 - 1, `middle ${ink}`));
    enliven(cell, group, x + w / 2, y + h);
    return cell;
  });
  const columnStep = Math.ceil((extent(columns.map(widthOf))[1] + 6) / w);
  const parts = [
    ...(range[0] <= range[1] ? colourKey(range, width, 9) : []),
    ...cells,
    ...columns.map((text, i) => i % columnStep === 0 &&
      label(text, left + w * (i + 0.5), bottom + 11, 'middle')),
    ...rows.map((text, i) => axes[1] >= 0 && i % Math.ceil(14 / h) === 0 &&
      label(text, left - 8, bottom - h * (i + 0.5), 'end')),
    label(varying[axes[0]] || '', (left + width) / 2, bottom + 32, 'middle title'),
    uprightLabel(varying[axes[1]] || '', (top + bottom) / 2),
  ];
  return { height: bottom + 42, parts };
}

/**
 * Population and mutation rate where they vary, and otherwise whatever does.
 * @param {string[]} varying
 */
function usualAxes(varying) {
  const [x, y] = new Set(
    ['mutation-rate', 'population'].filter(name => varying.includes(name)).concat(varying));
  return [varying.indexOf(x), varying.indexOf(y)];
}

/**
 * @param {Sweep} sweep
 * @param {(group: Group) => void} clicked
 */
export function createHeatmap(sweep, clicked) {
  let axes = usualAxes(sweep.varying);
  const choices = html('div', { class: 'tools' });
  const figure = createFigure('Heat map', width => drawMap(sweep, axes, width, enliven));

  /** @type {Enliven} */
  function enliven(cell, group, x, y) {
    cell.addEventListener('click', () => clicked(group));
    cell.addEventListener('pointerenter', () => figure.tell(x, y, [
      html('div', {}, groupName(sweep, group)),
      group.repeats_done > 0 && scoreText(group.mean, group.interval),
      html('div', {}, `${group.repeats_done} of ${group.repeats} repeats finished`)]));
  }
  figure.drawing.addEventListener('pointerleave', () => figure.hush());

  function axisChoices() {
    axes = usualAxes(sweep.varying);
    if (sweep.varying.length <= 2) return [];
    const menus = ['across', 'up'].map((name, i) => menu(name, sweep.varying, axes[i], index => {
      axes[i] = index;
      figure.redraw();
    }));
    return [...menus, note('A cell shows the best over the other settings.')];
  }

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    refill(choices, sweep.varying, axisChoices);
    figure.redraw();
  }
  return { element: card('heatmap', 'True score', [figure.save], figure.element, choices), update };
}
