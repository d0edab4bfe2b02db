// Options for Plot's scales and margins, which stay readable whatever the numbers are.
import { widthOf } from 'figure.js';
import { brief, extent } from 'numbers.js';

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
 * For generations or games.
 * @param {number[]} values rising
 * @param {string} label
 * @param {number} width
 * @param {boolean} logarithmic
 */
export function countAxis(values, label, width, logarithmic) {
  const [first, last] = values.length ? [values[0], values[values.length - 1]] : [0, 1];
  const count = Math.max(2, width / 110);
  const isLog = logarithmic && last > 10 * Math.max(1, first);
  const ticks = isLog ?
    [...(first ? [] : [0]), ...logarithmicTicks([first || 1, last], count + 1)] :
    d3.ticks(first, last, count).filter(Number.isInteger);
  const domain = first < last ? [first, last] : [first - 1, first + 1];
  return { type: isLog ? 'symlog' : 'linear', domain, ticks, label };
}

/**
 * @param {(Measure | undefined)[]} values on a logarithmic axis, all of one sign
 * @param {string} label
 * @param {number} count roughly how many ticks
 * @param {boolean} logarithmic
 */
export function valueAxis(values, label, count, logarithmic = false) {
  const [low, high] = extent(values);
  if (logarithmic && high > low) {
    const room = (high / low) ** (1 / 25);
    const domain = [low / room, high * room];
    return { type: 'log', domain, ticks: logarithmicTicks(domain, count), label };
  }
  const isFlat = high - low <= Math.abs(high) * 1e-13;
  const margin = isFlat ? Math.abs(high) / 10 || 1 : high / 25 - low / 25;
  const domain = low > high ? [0, 1] :
    [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
  const isCount = values.every(value => Number.isInteger(value || 0)) && !isFlat && low < high;
  const ticks = d3.ticks(...domain, count).filter(isCount ? Number.isInteger : () => true);
  return { type: 'linear', domain, ticks, label };
}

/**
 * How many digits tell apart the values on an axis.
 * @param {{ domain: number[] }} axis
 */
export function digitsFor({ domain: [low, high] }) {
  return Math.min(15, 6 + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low)))));
}

/**
 * @param {{ ticks: number[] }} x
 * @param {{ ticks: number[] }} y
 * @param {number} width
 * @param {number} height between the axes
 */
export function frame(x, y, width, height) {
  const tickFormat = (/** @type {number} */ tick) => brief(tick, 14);
  const common = { tickFormat, labelAnchor: 'center', labelArrow: 'none' };
  return {
    width,
    height: height + 52,
    marginTop: 10,
    marginBottom: 42,
    marginLeft: Math.max(58, 28 + widthOf(y.ticks.map(tickFormat))),
    marginRight: Math.max(16, widthOf(x.ticks.map(tickFormat)) / 2),
    x: { ...common, ...x },
    y: { ...common, ...y, grid: true, tickSize: 0, inset: 2 },
  };
}
