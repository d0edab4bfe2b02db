// Items as points between any two of their quantities.
import { choiceAxis, frame, needsLog, valueAxis } from 'axes.js';
import { createViewTools } from 'chart.js';
import { axisMenus, html, refill } from 'dom.js';
import { createFigure } from 'figure.js';
import { digitsApart, digitsWithin, extent, rounded } from 'numbers.js';

const SHADES = 5;
const GOLDEN_RATIO = 0.618034;

/**
 * @template T
 * @param {Quantity<T>} quantity
 * @param {T} item
 */
export function valueText({ of, choices, range = [] }, item) {
  const value = of(item);
  return choices && typeof value === 'number' ? choices[value] :
    rounded(value, digitsWithin(extent(range)));
}

/**
 * Colours for a quantity, each for an equal share of the items, so that any scale is readable.
 * @template T
 * @param {Quantity<T>} quantity
 * @param {T[]} items
 */
export function shadesOf({ name, of, sense }, items) {
  const merit = (/** @type {T} */ item) => Number(of(item)) * (sense === 'min' ? -1 : 1);
  /** @type {T[]} */
  const ranked = d3.sort(items, (/** @type {T} */ item) => -merit(item));
  const ends = ranked.filter((_, i) => (
    Math.floor((i + 1) * SHADES / ranked.length) > Math.floor(i * SHADES / ranked.length)))
    .filter((end, i, all) => !i || merit(end) < merit(all[i - 1]));
  const digits = digitsApart(ends.map(of), 3);
  /** @type {Key[]} */
  const keys = ends.map((end, i) => ({
    name: `${i ? '' : `${name} `}${sense === 'min' ? '≤' : '≥'} ${rounded(of(end), digits)}`,
    colour: `var(--shade${i})`,
    shape: 'dot',
  }));
  const keyOf = (/** @type {T} */ item) => keys[ends.findIndex(end => merit(item) >= merit(end))];
  return { keys, keyOf };
}

/**
 * @template T
 * @param {Quantity<T>} quantity
 * @param {T[]} items
 * @param {{ count: number, room: number, isBare?: boolean }} layout of the ticks
 */
function axisOf({ name, of, choices, range = [], log, sense }, items, { count, room, isBare }) {
  const hint = sense ? ` (${sense === 'min' ? 'lower' : 'higher'} is better)` : '';
  const label = isBare ? '' : name + hint;
  return choices ? choiceAxis(choices, label, room) :
    valueAxis([...items.map(of), ...range], label, count, log);
}

/**
 * Items of one choice are spread a little, so that they do not hide each other.
 * @template T
 * @param {Quantity<T>} quantity
 * @param {T} item
 * @param {number} turn
 */
function placeOf({ of, choices }, item, turn) {
  const value = of(item);
  return choices && typeof value === 'number' ? value + (turn * GOLDEN_RATIO % 1 - 0.5) / 2 : value;
}

/**
 * An item with no value to go up by, such as a failed game, stands on the top edge.
 * @template T
 * @param {Scatter<T>} scatter
 * @param {number} width
 * @param {number} height
 * @returns {Drawing}
 */
function drawScatter({ items, across, up, keyOf, isBare, chosen, ...scatter }, width, height) {
  const room = (width - 70) / (across.choices || [0]).length;
  const x = axisOf(across, items, { count: Math.max(3, width / 110), room, isBare });
  const y = axisOf(up, items, { count: Math.max(3, height / 45), room: width / 4, isBare });
  const points = items.map((item, i) => {
    const level = placeOf(up, item, i * GOLDEN_RATIO);
    return { item, key: keyOf(item), x: placeOf(across, item, i),
      y: typeof level === 'number' ? level : y.domain[1] };
  }).filter(point => typeof point.x === 'number').sort((a, b) => Number(a.x) - Number(b.x));

  /** @typedef {typeof points[0]} Spot */
  const place = { x: 'x', y: 'y' };
  const colour = (/** @type {Spot} */ { key }) => key.colour;
  const isCross = (/** @type {Spot} */ { key }) => key.shape === 'cross';
  const bars = (/** @type {'x' | 'y'} */ axis, /** @type {Quantity<T>} */ { error }) => {
    const edge = (/** @type {number} */ side) => (/** @type {Spot} */ spot) => (
      Number(spot[axis]) + side * Number(error && error(spot.item)));
    return error && Plot.link(points, { ...place, [`${axis}1`]: edge(-1), [`${axis}2`]: edge(1),
      stroke: colour, strokeOpacity: 0.4, clip: true });
  };
  const ring = (/** @type {Spot[]} */ spots) => Plot.dot(spots, { ...place, r: 6 });
  const r = points.length > 300 || isBare ? 2.2 : 3.2;
  const { choose, lines } = scatter;
  return {
    options: { ...frame(x, y, width, height),
      marks: [bars('x', across), bars('y', up),
        Plot.dot(points.filter(isCross),
          { ...place, r: r + 0.8, symbol: 'times', strokeWidth: 1.2,
            stroke: colour, className: 'crosses' }),
        Plot.dot(points.filter(spot => !isCross(spot)), { ...place, r, fill: colour,
          sort: (/** @type {Spot} */ { key }) => -scatter.keys.indexOf(key),
          fillOpacity: 0.85, className: 'members' }),
        ring(points.filter(({ item }) => item === chosen))] },
    keys: isBare ? [] : scatter.keys,
    stops: points.length,
    find: ([px, py], xScale, yScale) => d3.minIndex(points, (/** @type {Spot} */ spot) => (
      Math.hypot(xScale.apply(spot.x) - px, yScale.apply(spot.y) - py))),
    read: i => ({ x: points[i].x, marks: [ring([points[i]])], lines: lines(points[i].item) }),
    choose: choose && (stop => choose(points[stop].item)),
  };
}

/**
 * @param {string} name
 * @param {number} height
 */
export function createScatter(name, height) {
  /** @type {Scatter<any>} */
  let scatter;
  const { element, save, redraw } = createFigure(name, width => (
    drawScatter(scatter, width, height)));

  /**
   * @template T
   * @param {Scatter<T>} next
   */
  function show(next) {
    scatter = next;
    redraw();
  }
  return { element, save, show };
}

/**
 * Menus that choose two quantities, and buttons for their scales.
 * @param {() => void} changed
 */
export function createAxisChoice(changed) {
  const menus = html('div', { class: 'tools' });
  const scales = createViewTools(changed, ['logX', 'logY']);
  /** @type {number[] | undefined} */
  let chosen;

  /**
   * @template T
   * @param {Quantity<T>[]} quantities
   * @param {number[]} usual the places of those to show until the user chooses
   * @param {T[]} items
   */
  function axes(quantities, usual, items) {
    const [places, names] = [[...chosen || usual], quantities.map(({ name }) => name)];
    refill(menus, [names, places], () => (names.length < 3 ? [] : axisMenus(names, places, () => {
      chosen = places;
      scales.forget();
      changed();
    })));
    const [across, up] = places.map(place => quantities[place]);
    const [logX, logY] = [across, up].map(({ log, of }) => (
      log === undefined ? needsLog(items.map(of)) : log));
    const view = scales.view({ logX, logY });
    return { places, across: { ...across, log: view.logX }, up: { ...up, log: view.logY } };
  }
  return { tools: [menus, ...scales.buttons], axes };
}
