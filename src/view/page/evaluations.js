// What can be read off a call of the simulator, and how one looks in a picture.
import { needsLog } from 'axes.js';
import { counted, whole } from 'numbers.js';
import { shadesOf, valueText } from 'scatter.js';

const MOST_GENES_READ_OUT = 8;

/** @type {Key} */
export const FAILED = { name: 'failed', colour: 'var(--c3)', shape: 'cross' };
/** @type {Key} */
const INFEASIBLE = { name: 'infeasible', colour: 'var(--faint)', shape: 'dot' };

/** @type {Quantity<Evaluation>} */
export const ID = { name: 'id', of: row => row.id, log: false };
/** @type {Quantity<Evaluation>} */
export const SECONDS = { name: 'seconds', of: row => row.seconds };

/**
 * The most important first.
 * @param {RecordedRun} run
 * @returns {Quantity<Evaluation>[]}
 */
export function genesOf({ evaluations: { genes }, importance = {} }) {
  /** @type {Quantity<Evaluation>[]} */
  const all = genes.map(({ name, log = false, choices, min, max }, i) => ({
    name, log, range: [min, max], choices, of: row => row.genes[i],
  }));
  return d3.sort(all, (/** @type {{ name: string }} */ { name }) => -(importance[name] || 0));
}

/**
 * The objectives first.
 * @param {RecordedRun} run
 * @returns {Quantity<Evaluation>[]}
 */
export function outputsOf({ evaluations: { outputs, rows } }) {
  return outputs.map((output, i) => {
    const of = (/** @type {Evaluation} */ row) => (row.status === 'ok' ? row.outputs[i] : null);
    return { ...output, of, log: needsLog(rows.map(of)) };
  });
}

/**
 * Shades by the first objective, and the read-out of a row.
 * @param {RecordedRun} run
 * @returns {Omit<Scatter<Evaluation>, 'across' | 'up'>}
 */
export function scatterOf(run) {
  const { rows, best } = run.evaluations;
  const [genes, outputs] = [genesOf(run), outputsOf(run)];
  const isGood = (/** @type {Evaluation} */ row) => row.status === 'ok' && !row.infeasible;
  const shades = shadesOf(outputs[0] || ID, rows.filter(isGood));
  const keyOf = (/** @type {Evaluation} */ row) => (
    isGood(row) ? shades.keyOf(row) : row.status === 'ok' ? INFEASIBLE : FAILED);
  const listed = [ID, ...outputs.filter(({ sense }) => sense),
    ...genes.slice(0, MOST_GENES_READ_OUT)];
  return {
    items: rows,
    keyOf,
    keys: [...shades.keys, ...[INFEASIBLE, FAILED].filter(key => rows.some(r => keyOf(r) === key))],
    chosen: rows.find(row => row.id === best),
    lines: row => [...listed.map(one => ({ name: one.name, value: valueText(one, row) })),
      ...row.status === 'ok' ? [] : [{ name: row.status, value: row.reason || '' }]],
  };
}

/** @param {Evaluations} evaluations */
export function sampleRemark({ rows, count }) {
  return rows.length === count ? '' : `These are ${whole(rows.length)} of the ` +
    `${counted(count, 'evaluation')}: the first, the newest, the records and an even sample. `;
}
