// Options for Plot's scales and margins, which stay readable whatever the numbers are.
import { clipped, widthOf } from 'figure.js';
import { brief, extent } from 'numbers.js';

const WIDEST_LINEAR_RATIO = 1e3;
/** With the margins, any more would overflow, and any less underflow. */
const [WIDEST_RATIO, LEAST_SIZE] = [1e250, 1e-280];

/**
 * @param {number[]} domain
 * @param {number} count roughly how many
 * @returns {number[]}
 */
function logarithmicTicks(domain, count) {
  /** @type {number[]} */
  const all = d3.scaleLog(domain, [0, 1]).ticks(count);
  const starting = (/** @type {string} */ digits) => all.filter(tick => (
    digits.includes(Math.abs(tick).toExponential(0)[0])));
  return [all, starting('125'), starting('13')].find(ticks => ticks.length <= count + 1) ||
    starting('1');
}

/**
 * The least and the greatest size that a logarithmic axis must show. Values of both signs come
 * near 0 by chance, so there the least is a usual one.
 * @param {(Measure | undefined)[]} values
 * @returns {number[]}
 */
function sizesOf(values) {
  const [low, high] = extent(values);
  const sizes = values.filter(Boolean).map(value => Math.abs(Number(value)));
  const [least, greatest] = extent(sizes);
  const shown = low < 0 && high > 0 ? d3.quantile(sizes, 0.25) : least;
  return [Math.max(shown, greatest / WIDEST_RATIO, LEAST_SIZE), greatest];
}

/**
 * Whether the values span so many powers of ten that they need a logarithmic axis.
 * @param {(Measure | undefined)[]} values
 */
export function needsLog(values) {
  const [least, greatest] = sizesOf(values);
  return least < greatest && greatest / least > WIDEST_LINEAR_RATIO;
}

/**
 * It is linear very near 0. If it reaches 0, that lies a little way beyond the least size.
 * @param {(Measure | undefined)[]} values not all equal
 * @param {number} count
 */
function logarithmicAxis(values, count) {
  const [low, high] = extent(values);
  const [least, greatest] = sizesOf(values);
  const room = 10 ** ((Math.log10(greatest) - Math.log10(least)) / 25);
  const hasZero = low < least && high > -least;
  const domain = hasZero ? [Math.min(low, 0) * room, Math.max(high, 0) * room] :
    low > 0 ? [low / room, high * room] : [low * room, high / room];
  const ends = domain.filter(end => Math.abs(end) >= least);
  const ticks = !hasZero ? logarithmicTicks(domain, count) : [0, ...ends.flatMap(end => (
    logarithmicTicks([Math.sign(end) * least, end], count / ends.length)))].sort(d3.ascending);
  const constant = least / (hasZero ? room ** 2 : 1e6);
  return { type: 'symlog', constant, domain, ticks };
}

/**
 * For generations, games or time.
 * @param {number[]} values rising
 * @param {string} label
 * @param {number} width
 * @param {boolean} logarithmic
 */
export function countAxis(values, label, width, logarithmic) {
  const [first, last] = values.length ? [values[0], values[values.length - 1]] : [0, 1];
  const count = Math.max(2, width / 110);
  const isWhole = values.every(Number.isInteger);
  const isLog = logarithmic && last > 10 * Math.max(1, first);
  const ticks = isLog ?
    [...(first ? [] : [0]), ...logarithmicTicks([first || 1, last], count + 1)] :
    d3.ticks(first, last, count).filter(isWhole ? Number.isInteger : () => true);
  const domain = first < last ? [first, last] : [first - 1, first + 1];
  return { type: isLog ? 'symlog' : 'linear', domain, ticks, label };
}

/**
 * @param {(Measure | undefined)[]} values
 * @param {string} label
 * @param {number} count roughly how many ticks
 * @param {boolean} logarithmic
 * @returns {Axis}
 */
export function valueAxis(values, label, count, logarithmic = false) {
  const [low, high] = extent(values);
  if (logarithmic && high > low) return { ...logarithmicAxis(values, count), label };
  const isFlat = high - low <= Math.abs(high) * 1e-13;
  const margin = isFlat ? Math.abs(high) / 10 || 1 : high / 25 - low / 25;
  const domain = low > high ? [0, 1] :
    [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
  const isCount = values.every(value => Number.isInteger(value || 0)) && !isFlat && low < high;
  const ticks = d3.ticks(...domain, count).filter(isCount ? Number.isInteger : () => true);
  return { type: 'linear', domain, ticks, label };
}

/**
 * For values that are places in a list.
 * @param {string[]} choices
 * @param {string} label
 * @param {number} room for each name, in pixels
 * @returns {Axis}
 */
export function choiceAxis(choices, label, room) {
  const tickFormat = (/** @type {number} */ place) => clipped(choices[place], room);
  const domain = [-0.5, choices.length - 0.5];
  return { type: 'linear', domain, ticks: choices.map((_, place) => place), tickFormat, label };
}

/**
 * From 0 for the lowest of the values to 1 for the highest, by ratios if they need that.
 * @param {Measure[]} values
 * @returns {(value: number) => number}
 */
export function shareAmong(values) {
  const axis = needsLog(values) ? logarithmicAxis(values, 1) : {};
  return Plot.scale({ x: { ...axis, domain: extent(values), range: [0, 1] } }).apply;
}

/**
 * @param {Axis} x
 * @param {Axis} y
 * @param {number} width
 * @param {number} height between the axes
 */
export function frame(x, y, width, height) {
  const styled = (/** @type {Axis} */ axis, /** @type {number} */ room) => ({
    tickFormat: (/** @type {number} */ tick) => brief(tick, 14),
    ...axis, label: clipped(axis.label, room) || null, labelAnchor: 'center', labelArrow: 'none',
  });
  const [across, up] = [styled(x, width - 100), styled(y, height + 44)];
  const marginLeft = Math.max(58, 28 + widthOf(up.ticks.map(up.tickFormat)));
  const widest = widthOf(across.ticks.map(across.tickFormat));
  const every = Math.ceil(across.ticks.length * widest / (width - marginLeft));
  return {
    width,
    height: height + (x.label ? 52 : 34),
    marginTop: 10,
    marginBottom: x.label ? 42 : 24,
    marginLeft,
    marginRight: x.tickFormat ? 16 : Math.max(16, widest / 2),
    x: { ...across, ticks: across.ticks.filter((_, i) => i % every === 0) },
    y: { ...up, grid: true, tickSize: 0, inset: 2 },
  };
}
