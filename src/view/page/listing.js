// The evaluations, in a table to sort and filter.
import { card, copyable, html, isPhone, note, refill } from 'dom.js';
import { SECONDS, genesOf, outputsOf, sampleRemark } from 'evaluations.js';
import { counted, whole } from 'numbers.js';
import { valueText } from 'scatter.js';
import { createSortable } from 'sortable.js';

const [FIRST_ROWS, FIRST_ROWS_ON_A_PHONE] = [10, 3];

/**
 * @param {RecordedRun} run
 * @returns {Required<Column<Evaluation>>[]}
 */
function columnsOf(run) {
  const stored = (/** @type {'id' | 'generation' | 'purpose' | 'host' | 'reason'} */ name) => {
    const cell = (/** @type {Evaluation} */ row) => [row[name]].join();
    return { name, cell, key: cell };
  };
  const plotted = (/** @type {Quantity<Evaluation>} */ quantity) => {
    const cell = (/** @type {Evaluation} */ row) => valueText(quantity, row);
    return { name: quantity.name, cell, key: quantity.choices ? cell : quantity.of };
  };
  const status = (/** @type {Evaluation} */ row) => (row.infeasible ? 'infeasible' : row.status);
  return [stored('id'), { name: 'status', cell: status, key: status },
    ...[...outputsOf(run), ...genesOf(run), SECONDS].map(plotted),
    stored('generation'), stored('purpose'), stored('host'),
    ...run.evaluations.rows.some(row => row.reason) ? [stored('reason')] : []];
}

/**
 * Whether a row meets one term of the filter, such as "x > 2", "metal = tin" or "timeout".
 * @param {string} term
 * @param {Required<Column<Evaluation>>[]} columns
 * @returns {(row: Evaluation) => boolean}
 */
function testOf(term, columns) {
  const [, name, sign, wanted] = term.match(/^(.+?)\s*([<>]=?|!?=)=?\s*(.+)$/) || [];
  const column = columns.find(one => one.name === name);
  if (!column) {
    const word = term.toLowerCase();
    return row => columns.some(({ cell }) => String(cell(row)).toLowerCase().includes(word));
  }
  return row => {
    const text = [column.key(row)].join();
    const order = text === wanted ? 0 : text ? Math.sign(Number(text) - Number(wanted)) : NaN;
    return sign === '!=' ? order !== 0 : sign.includes('<=>'[order + 1]);
  };
}

/** @param {RecordedRun} run */
export function createListing(run) {
  const body = createSortable(isPhone() ? FIRST_ROWS_ON_A_PHONE : FIRST_ROWS);
  const filter = html('input',
    { type: 'search', 'aria-label': 'Filter', placeholder: 'Filter: status = ok, id > 20' });
  const [tally, rest] = [html('span', { class: 'place', role: 'status' }), html('div')];

  /** @param {RecordedRun} next */
  function update(next) {
    run = next;
    const [{ evaluations }, columns] = [run, columnsOf(run)];
    const tests = filter.value.split(',').map(term => term.trim()).filter(Boolean)
      .map(term => testOf(term, columns));
    const rows = evaluations.rows.filter(row => tests.every(test => test(row)));
    if (run.state === 'running') rows.reverse();
    body.show(columns, rows, columns.map(({ name }) => name));
    tally.textContent = (tests.length ? `${whole(rows.length)} of ` : '') +
      counted(evaluations.rows.length, 'row');
    refill(rest, sampleRemark(evaluations), () => [
      note(sampleRemark(evaluations), 'For every row and column, as CSV:'),
      copyable(evaluations.command)]);
  }
  filter.addEventListener('input', () => update(run));
  const element = card('listing wide', 'Evaluations', [tally, filter], body.element, rest);
  return { element, update };
}
