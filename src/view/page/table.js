// A sweep's combinations, sorted by any column.
import { button, card, html, note, refill } from './dom.js';
import { compareValues, groupName } from './heatmap.js';
import { brief, whole } from './numbers.js';
import { scoreText } from './scores.js';

const FIRST_ROWS = 25;

/** @typedef {{ name: string, cell(group: Group): Child, key(group: Group): string }} Column */

/**
 * @param {Sweep} sweep
 * @returns {Column[]}
 */
function columnsOf({ varying }) {
  return [
    ...varying.map((name, i) => {
      const value = (/** @type {Group} */ group) => group.values[i];
      return { name, cell: value, key: value };
    }),
    {
      name: 'true score',
      cell: group => (group.repeats_done ? scoreText(group.mean, group.interval) : '–'),
      key: group => String(group.mean === null ? -Infinity : group.mean),
    },
    {
      name: 'repeats',
      cell: group => `${group.repeats_done} / ${group.repeats}`,
      key: group => String(group.repeats_done),
    },
    {
      name: 'games',
      cell: group => brief(group.training_games),
      key: group => String(group.training_games),
    },
  ];
}

/**
 * @param {Sweep} sweep
 * @param {(group: Group) => string | undefined} colourOf its curve, if that is shown
 * @param {(group: Group) => void} ticked
 */
export function createTable(sweep, colourOf, ticked) {
  const body = html('div', { class: 'scroll' });
  let order = { name: 'true score', sign: -1 };
  let shown = FIRST_ROWS;

  /** @param {Column} column */
  function heading({ name }) {
    const sign = name === order.name ? order.sign : 0;
    return html('th', { scope: 'col', 'aria-sort': ['descending', 'none', 'ascending'][sign + 1] },
      button(name, () => {
        order = { name, sign: -sign || 1 };
        update(sweep);
      }));
  }

  /** @param {Group} group */
  function curveBox(group) {
    const colour = colourOf(group);
    const box = html('input', {
      type: 'checkbox',
      checked: Boolean(colour),
      style: colour && `accent-color:${colour}`,
      'aria-label': `Show the curve of ${groupName(sweep, group)}`,
    });
    box.addEventListener('change', () => ticked(group));
    return box;
  }

  function draw() {
    const columns = columnsOf(sweep);
    const { key } = columns.find(column => column.name === order.name) || columns[0];
    const rows = [...sweep.groups].sort((a, b) => order.sign * compareValues(key(a), key(b)));
    const more = button(`Show more (${whole(rows.length - shown)} left)`, () => {
      shown *= 4;
      update(sweep);
    }, { class: 'small' });
    return [html('table', {},
      html('thead', {}, html('tr', {}, html('th', {}, 'curve'), ...columns.map(heading))),
      html('tbody', {}, ...rows.slice(0, shown).map(group => html('tr', {},
        html('td', {}, group.curve && curveBox(group)),
        ...columns.map(column => html('td', {}, column.cell(group))))))),
    rows.length > shown && more];
  }

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    refill(body, [sweep.groups, sweep.groups.map(colourOf), order, shown], draw);
  }
  const element = card('table wide', 'Combinations', [], body,
    note('A true score is the mean over the finished repeats, ± its 95% interval.'));
  return { element, update };
}
