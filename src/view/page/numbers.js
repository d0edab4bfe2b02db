// Numbers as people read them.

/** Those beyond it may be round-off. */
const TRUSTED_DIGITS = 12;

/** @param {number} value */
export function whole(value) {
  return value.toLocaleString('en-US');
}

/**
 * "1 game", "2 games".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * It takes more digits rather than pass for a round number: 0.9996, and not 1.
 * @param {Measure | undefined} value
 * @param {number} digits significant ones
 */
export function rounded(value, digits = 4) {
  if (typeof value !== 'number') return '–';
  while (digits < TRUSTED_DIGITS && value.toExponential(digits - 1).includes('00e')) digits++;
  const size = Math.abs(value);
  const short = +value.toPrecision(digits);
  if (size >= 1e9 && size >= 10 ** digits || size > 0 && size < 1e-4) return short.toExponential();
  return size >= 10 ** digits ? whole(Math.round(value)) : String(short);
}

/**
 * The fewest digits, from `least` on, that tell these values apart.
 * @param {(Measure | undefined)[]} values
 * @param {number} least
 */
export function digitsApart(values, least) {
  const kinds = (/** @type {number} */ digits) => (
    new Set(values.map(value => Number(value).toPrecision(digits))).size);
  const all = kinds(TRUSTED_DIGITS);
  while (least < TRUSTED_DIGITS && kinds(least) < all) least++;
  return least;
}

/**
 * How many digits place a value within a range, to about a millionth.
 * @param {number[]} range
 */
export function digitsWithin([low, high]) {
  const shared = Math.floor(Math.log10(Math.abs(high) / (high - low)));
  return Math.min(15, 6 + (low < high ? Math.max(0, shared) : 0));
}

/**
 * A setting's value. A number with more digits than anyone would type is rounded.
 * @param {string | undefined} text
 */
export function readable(text = '–') {
  const isLong = /^-?\d+\.\d{11,}(e[-+]?\d+)?$/.test(text);
  return isLong ? rounded(Number(text)).replace(/,/g, '') : text;
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return '< 0.1%';
  return share > 0.999 && share < 1 ? '> 99.9%' :
    `${+(100 * share).toFixed(Math.abs(share - 0.5) > 0.4 ? 1 : 0)}%`;
}

/**
 * For an axis or a count: 2.5k, 30M.
 * @param {number} value
 * @param {number} digits
 */
export function brief(value, digits = 3) {
  const power = Math.floor(Math.log10(Math.abs(+value.toPrecision(digits))) / 3);
  if (Math.abs(value) < 1e4 || power > 4) return rounded(value, Math.max(digits, 4));
  return +(value / 1000 ** power).toPrecision(digits) + ' kMGT'[power];
}

/**
 * A mean and its error, both to the error's second digit or the first decimal. The mean keeps two
 * digits of its own, however large the error.
 * @param {Measure} mean
 * @param {Measure} error
 * @param {number} digits for a mean without an error
 */
export function estimate(mean, error, digits = 7) {
  if (mean === null) return { value: 'not finite', margin: '' };
  if (!error) return { value: rounded(mean, digits), margin: '' };
  const power = (/** @type {number} */ value) => Math.floor(Math.log10(Math.abs(value)));
  const decimals = Math.max(1, 1 - power(error));
  const text = (/** @type {number} */ value) => {
    const own = value ? power(value) : 0;
    return own < -4 || own >= 9 || own + decimals < 1 ?
      rounded(value, Math.min(15, Math.max(2, own - power(error) + 2))) : value.toFixed(decimals);
  };
  return { value: text(mean), margin: `± ${text(error)}` };
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return `${rounded(seconds, 2)} s`;
  const [minutes, rest] = [Math.floor(seconds / 60), Math.floor(seconds % 60)];
  return minutes < 60 ? `${minutes} min ${rest} s` :
    `${whole(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/**
 * The lowest and the highest; Infinity and -Infinity if there is no number.
 * @param {(Measure | undefined)[]} values
 */
export function extent(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (typeof value !== 'number') continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}
