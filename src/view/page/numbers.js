// Numbers as people read them.

/** @param {number} value */
export function whole(value) {
  return value.toLocaleString('en-US');
}

/**
 * @param {Measure | undefined} value
 * @param {number} digits significant ones
 */
export function rounded(value, digits = 4) {
  if (typeof value !== 'number') return '–';
  const size = Math.abs(value);
  const short = +value.toPrecision(digits);
  if (size >= 10 ** Math.max(9, digits) || (size > 0 && size < 1e-4)) return short.toExponential();
  return size >= 10 ** digits ? whole(Math.round(value)) : String(short);
}

/**
 * A setting's value. A number with more digits than anyone would type is rounded.
 * @param {string | undefined} text
 */
export function readable(text = '–') {
  return /^-?\d+\.\d{11,}(e[-+]?\d+)?$/.test(text) ? String(+Number(text).toPrecision(4)) : text;
}

/**
 * For an axis or a count: 2.5k, 30M.
 * @param {number} value
 * @param {number} digits
 */
export function brief(value, digits = 3) {
  const power = Math.floor(Math.log10(Math.abs(value)) / 3);
  if (Math.abs(value) < 1e4 || power > 4) return rounded(value, Math.max(digits, 4));
  return +(value / 1000 ** power).toPrecision(digits) + ' kMGT'[power];
}

/**
 * A mean and its error, both to the error's second digit or the first decimal.
 * @param {Measure} mean
 * @param {Measure} error
 */
export function estimate(mean, error) {
  if (mean === null) return { value: 'not finite', margin: '' };
  if (!error || error < 1e-9 || Math.abs(mean) >= 1e13) {
    return { value: rounded(mean, 7), margin: error ? `± ${rounded(error, 2)}` : '' };
  }
  const decimals = Math.max(1, 1 - Math.floor(Math.log10(error)));
  return { value: mean.toFixed(decimals), margin: `± ${error.toFixed(decimals)}` };
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return `${rounded(seconds, 2)} s`;
  const [minutes, rest] = [Math.floor(seconds / 60), Math.floor(seconds % 60)];
  return minutes < 60 ? `${minutes} min ${rest} s` :
    `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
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
