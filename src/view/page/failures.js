// Why games failed, with an example of each reason.
import { card, copyable, disclosure, facts, html, note } from 'dom.js';
import { asText } from 'genome.js';
import { percent, rounded, whole } from 'numbers.js';

const MOST_GENES = 12;

/**
 * @param {Failure} failure
 * @param {number} all evaluations
 */
function reasonView({ reason, count, example }, all) {
  const { id, host, stderr, genome, genes = {} } = example;
  const details = html('div', { class: 'example' },
    facts(Object.entries(genes).slice(0, MOST_GENES).map(([name, value]) => (
      [name, typeof value === 'number' ? rounded(value, 7) : asText(value)]))),
    genome && copyable(genome),
    stderr ? html('pre', {}, stderr) : note('It wrote nothing to stderr.'));
  return html('div', { class: 'reason' },
    html('p', {}, html('span', {}, reason),
      html('b', {}, whole(count), ' ', html('small', {}, percent(count / all)))),
    html('div', { class: 'track' }, html('div', { style: `width:${100 * count / all}%` })),
    disclosure(`An example: evaluation ${id}, on ${host}`, details));
}

/**
 * @param {RecordedRun} run
 * @param {Failure[]} failures not empty
 */
export function failuresCard(run, failures) {
  const genes = run.failing_genes || [];
  return card('failures', 'Failures', [],
    genes.length > 0 && note(`Whether a game fails depends mostly on ${genes.join(', ')}.`),
    ...failures.map(failure => reasonView(failure, run.evaluations.count)));
}
