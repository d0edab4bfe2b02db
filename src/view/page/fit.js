// A least-squares fit: each gene's error, and the residuals that are left.
import { card, html, note, refill, table } from 'dom.js';
import { entriesOf } from 'genome.js';
import { rounded } from 'numbers.js';
import { createScatter } from 'scatter.js';
import { scoreText } from 'scores.js';

/** @type {Key} */
const RESIDUAL = { name: '', colour: 'var(--c0)' };

/**
 * @param {Record<string, number>} correlations of a gene
 * @param {string} name its own
 */
function closestPartner(correlations = {}, name) {
  const [closest] = Object.entries(correlations).filter(([other]) => other !== name)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  return closest ? `${closest[0]}: ${rounded(closest[1], 3)}` : '–';
}

/** @param {Run} run */
function errorsView({ best_errors: errors, best_correlations = {}, undetermined = {}, ...run }) {
  if (!errors) return [note('The errors of the genes are measured when the run ends.')];
  const entries = entriesOf(run.gene_types || [], run.players[0].values || []);
  const rows = entries.filter(({ name }) => name in errors).map(({ name, value }) => [
    name, scoreText(Number(value), errors[name]),
    !(name in undetermined) ? closestPartner(best_correlations[name], name) :
      html('span', { class: 'warning' }, `not determined: ${undetermined[name]}`)]);
  return [table(['gene', 'value ± standard error', 'most correlated with'], rows),
    note(`The errors assume ${run.errors_assume}.`)];
}

/** @param {RecordedRun} run */
export function createFit(run) {
  const [errors, scatter] = [html('div'), createScatter('Residuals', 220)];

  /** @param {RecordedRun} next */
  function update(next) {
    run = next;
    const { residuals: items = [], best, outputs } = run.evaluations;
    refill(errors, [run.best_errors], () => errorsView(run));
    scatter.show({
      items, keys: [], keyOf: () => RESIDUAL,
      across: { name: 'place', of: ([place]) => place },
      up: { name: `residual in evaluation ${best}`, of: ([, value]) => value, range: [0] },
      lines: ([place, value]) => [{ name: `${outputs[0].name}[${place}]`, value: rounded(value) }],
    });
  }
  const element = card('fit wide', 'The fit', [scatter.save],
    html('div', { class: 'pair' }, errors, scatter.element));
  return { parts: [{ update }], elements: [element] };
}
