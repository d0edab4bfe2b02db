// A sweep's combinations, sorted by any column.
import { button, card, html, note, refill, table } from 'dom.js';
import { compareValues, groupName, measureName, shortfall, standing } from 'groups.js';
import { brief, estimate, readable, rounded, whole } from 'numbers.js';
import { scoreText } from 'scores.js';

const FIRST_ROWS = 25;

/** @typedef {{ name: string, cell(group: Group): Child, key(group: Group): unknown }} Column */

/**
 * @param {Sweep} sweep
 * @returns {Column[]}
 */
function columnsOf(sweep) {
  const verdict = (/** @type {Group} */ group) => Object.values(standing(group)).join(' ').trim();
  return [
    ...sweep.varying.map(name => /** @type {Column} */ ({
      name, cell: group => readable(group.settings[name]), key: group => group.settings[name],
    })),
    {
      name: measureName(sweep),
      cell: group => (group.mean === null ? '–' : scoreText(group.mean, group.interval)),
      key: group => group.mean,
    },
    {
      name: 'median',
      cell: ({ median, interval }) => (median === null ? '–' : estimate(median, interval).value),
      key: group => group.median,
    },
    { name: 'standing', cell: verdict, key: verdict },
    { name: 'p', cell: group => rounded(group.p_value, 2), key: group => group.p_value },
    {
      name: 'repeats',
      cell: group => html('span', { class: shortfall(group) && 'warning' },
        `${group.repeats_done} / ${group.repeats}`,
        /^\D/.test(shortfall(group)) && `, ${shortfall(group)}`),
      key: group => group.repeats_done,
    },
    {
      name: 'games played',
      cell: group => brief(group.training_games),
      key: group => group.training_games,
    },
  ];
}

/**
 * Those without a value come last either way.
 * @param {Group[]} groups
 * @param {Column | undefined} column
 * @param {number} sign
 */
function sorted(groups, column, sign) {
  if (!column) return groups;
  const text = (/** @type {Group} */ group) => [column.key(group)].join();
  return [...groups].sort((a, b) => (
    Number(!text(a)) - Number(!text(b)) || sign * compareValues(text(a), text(b))));
}

/**
 * @param {Sweep} sweep
 * @param {{ colourOf(group: Group): string | undefined, flip(group: Group): void }} curves
 * @param {(group: Group) => void} showRuns
 */
export function createTable(sweep, curves, showRuns) {
  const body = html('div', { class: 'scroll' });
  let order = { place: -1, sign: 0 };
  let shown = FIRST_ROWS;

  /**
   * @param {Column} column
   * @param {number} place
   */
  function heading({ name }, place) {
    const sign = place === order.place ? order.sign : 0;
    return html('th', { scope: 'col', 'aria-sort': ['descending', 'none', 'ascending'][sign + 1] },
      button(name, () => {
        order = { place, sign: -sign || 1 };
        update(sweep);
      }));
  }

  /** @param {Group} group */
  function curveBox(group) {
    const colour = curves.colourOf(group);
    const box = html('input', {
      type: 'checkbox',
      checked: Boolean(colour),
      style: colour && `accent-color:${colour}`,
      'aria-label': `Show the curve of ${groupName(sweep, group)}`,
    });
    box.addEventListener('change', () => curves.flip(group));
    return box;
  }

  function draw() {
    const columns = columnsOf(sweep);
    const rows = sorted(sweep.groups, columns[order.place], order.sign);
    const more = button(`Show more (${whole(rows.length - shown)} left)`, () => {
      shown *= 4;
      update(sweep);
    }, { class: 'small' });
    return [table(['curve', ...columns.map(heading), ''], rows.slice(0, shown).map(group => [
      group.curve && curveBox(group), ...columns.map(column => column.cell(group)),
      button('Runs', () => showRuns(group),
        { class: 'small', 'aria-label': `Runs of ${groupName(sweep, group)}` })])),
    rows.length > shown && more];
  }

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    refill(body, [sweep.groups, sweep.groups.map(curves.colourOf), order, shown], draw);
  }
  const element = card('table wide', 'Combinations', [], body,
    note('Each is the mean over its finished repeats, ± the 95% interval. p tests it against the ' +
      'best of its world and length, corrected for the number of comparisons.'));
  return { element, update };
}
