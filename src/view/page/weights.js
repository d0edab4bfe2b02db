// Any game's genome: named weights as bars, or digits as a strip of colours.
import { html, note } from './dom.js';
import { extent, rounded, whole } from './numbers.js';

const MOST_GENES_SHOWN = 500;

/**
 * @param {number[]} values
 * @param {string[]} names
 */
function weightBars(values, names) {
  const size = (/** @type {number} */ value) => Math.log1p(Math.abs(value));
  const largest = extent(values.map(size))[1] || 1;
  return html('div', { class: 'weights' }, ...values.map((value, gene) => {
    const percent = 50 * size(value) / largest;
    const style = `margin-left:${value < 0 ? 50 - percent : 50}%;width:${percent}%`;
    return html('div', { title: `${names[gene]}: ${value}` }, html('span', {}, names[gene]),
      html('div', { class: 'track' }, html('div', { class: value < 0 && 'negative', style })),
      html('b', {}, rounded(value, 3)));
  }));
}

/**
 * @param {Player} player
 * @param {string[] | undefined} names of real genes
 */
export function genomePicture(player, names) {
  if (player.bot) return note(`${player.text} is a built-in bot, and has no genome.`);
  const genes = player.text.split(names ? ',' : '');
  const shown = genes.slice(0, MOST_GENES_SHOWN).map(Number);
  const picture = names ? weightBars(shown, names) : html('div', { class: 'digits' }, ...shown.map(
    (digit, gene) => html('span', { title: `gene ${gene}`, style: `--tint:var(--c${digit})` },
      String(digit))));
  return html('div', {},
    html('h3', {}, names ? 'Weights' : 'Genes', names && html('small', {}, ' on a log scale')),
    picture,
    shown.length < genes.length && note(`The first ${shown.length} of ${whole(genes.length)}.`));
}
