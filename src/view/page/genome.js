// Any game's genome: named genes with their types, or digits as a strip of colours.
import { copyable, disclosure, html, note } from 'dom.js';
import { brief, digitsWithin, extent, rounded, whole } from 'numbers.js';

const MOST_DIGITS_SHOWN = 500;
const NO_BOUND = 1e15;

/** @typedef {Omit<Gene, 'min' | 'max'> & { value: unknown, min?: number, max?: number }} Entry */

/**
 * An entry for each gene that has a value, but one for a whole order.
 * @param {(Gene | string)[]} genes
 * @param {unknown[]} values
 * @returns {Entry[]}
 */
export function entriesOf(genes, values) {
  let next = 0;
  return genes.flatMap(/** @returns {Entry[]} */ row => {
    /** @type {Gene} */
    const gene = typeof row === 'string' ? { name: row, type: 'real' } : row;
    const own = values.slice(next, next += gene.count || 1);
    if (gene.type === 'permutation' && own.length) {
      return [{ name: gene.name, type: gene.type, value: own.join(' ') }];
    }
    const bound = (/** @type {Gene['min']} */ ends, /** @type {number} */ i) => (
      [Array.isArray(ends) ? ends[i] : ends].find(end => Math.abs(Number(end)) < NO_BOUND));
    return own.map((value, i) => ({ ...gene, name: gene.count ? `${gene.name}[${i}]` : gene.name,
      value, min: bound(gene.min, i), max: bound(gene.max, i) }));
  });
}

/** @param {Entry} entry */
function typeOf({ type, min, max, log, held, choices = [] }) {
  const range = min !== undefined && max !== undefined &&
    [min, max].map(end => brief(end, digitsWithin([min, max]))).join(' to ');
  return [type, range, log && 'log', held && 'held', choices.map(asText).join(' | ')]
    .filter(Boolean).join(', ');
}

/** @param {unknown} value */
export function asText(value) {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/**
 * A number also shows where in its range it lies.
 * @param {Entry} entry
 */
function geneRow(entry) {
  const { name, type, value, min, max, log } = entry;
  const scale = min !== undefined && max !== undefined && min < max &&
    (log ? d3.scaleLog : d3.scaleLinear)([min, max], [0, 100]);
  if (value === null) {
    return html('div', {}, html('span', {}, name), html('small', {}, 'not in use'));
  }
  const digits = scale ? digitsWithin(scale.domain()) : 6;
  return html('div', { class: type, title: `${name}: ${asText(value)}` }, html('span', {}, name),
    html('b', {}, type === 'real' ? rounded(Number(value), digits) : asText(value)),
    html('small', {}, typeOf(entry)),
    scale && html('div', { class: 'track' }, html('div', { style: `width:${scale(value)}%` })));
}

/**
 * For genes that are weights, whose signs and relative sizes matter.
 * @param {(Gene | string)[]} genes
 * @param {unknown[]} values
 */
export function weightBars(genes, values) {
  const size = (/** @type {unknown} */ value) => Math.log1p(Math.abs(Number(value)));
  const largest = extent(values.map(size))[1] || 1;
  return html('div', {}, html('h3', {}, 'Weights', html('small', {}, ' on a log scale')),
    html('div', { class: 'weights' }, ...entriesOf(genes, values).map(({ name, value }) => {
      const [percent, isNegative] = [50 * size(value) / largest, Number(value) < 0];
      const style = `margin-left:${isNegative ? 50 - percent : 50}%;width:${percent}%`;
      return html('div', { title: `${name}: ${value}` }, html('span', {}, name),
        html('div', { class: 'track' }, html('div', { class: isNegative && 'negative', style })),
        html('b', {}, rounded(Number(value), 3)));
    })));
}

/**
 * @param {Player} player
 * @param {(Gene | string)[]} genes
 */
export function genomePicture({ bot, text, values }, genes = []) {
  if (bot) return note(`${text} is a built-in bot, and has no genome.`);
  const length = values ? d3.sum(genes, (/** @type {Gene} */ row) => row.count || 1) : text.length;
  const shown = values || [...text.slice(0, MOST_DIGITS_SHOWN)];
  return html('div', {},
    values ? html('div', { class: 'genes' }, ...entriesOf(genes, values).map(geneRow)) :
      html('div', { class: 'digits' }, ...shown.map((digit, gene) => html('span',
        { title: `gene ${gene}`, style: `--tint:var(--c${Number(digit)})` }, String(digit)))),
    shown.length < length && note(`The first ${shown.length} of ${whole(length)}.`));
}

/** @param {Player} player */
export function genomeText(player) {
  return !player.bot && disclosure('The genome as text', copyable(player.text));
}

/**
 * @param {Player} player
 * @param {(Gene | string)[] | undefined} genes
 */
export function genomeView(player, genes) {
  return html('div', {}, genomePicture(player, genes), genomeText(player));
}
