// A sweep's combinations, sorted by any column.
import { button, card, html, note } from 'dom.js';
import { groupName, measureName, runsTitle, scoreDigits, shortfall, standing } from 'groups.js';
import { brief, digitsApart, readable, rounded } from 'numbers.js';
import { scoreText } from 'scores.js';
import { createSortable } from 'sortable.js';

const FIRST_ROWS = 25;

/**
 * @param {Sweep} sweep
 * @returns {Column<Group>[]}
 */
function columnsOf(sweep) {
  const verdict = (/** @type {Group} */ group) => Object.values(standing(group)).join(' ').trim();
  const digits = scoreDigits(sweep);
  const medianDigits = digitsApart(sweep.groups.map(group => group.median), 4);
  return [
    ...sweep.varying.map(name => /** @type {Column<Group>} */ ({
      name, cell: group => readable(group.settings[name]), key: group => group.settings[name],
    })),
    {
      name: measureName(sweep),
      cell: ({ mean, interval }) => (mean === null ? '–' : scoreText(mean, interval, '', digits)),
      key: group => group.mean,
    },
    { name: 'median', cell: ({ median }) => rounded(median, medianDigits), key: g => g.median },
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
 * @param {Sweep} sweep
 * @param {{ colourOf(group: Group): string | undefined, flip(group: Group): void }} curves
 * @param {(group: Group) => void} showRuns
 */
export function createTable(sweep, curves, showRuns) {
  const body = createSortable(FIRST_ROWS);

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
    return group.curve && box;
  }

  const runsButton = (/** @type {Group} */ group) => button('Runs', () => showRuns(group),
    { class: 'small', 'aria-label': runsTitle(sweep, group) });

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    body.show([{ name: 'curve', cell: curveBox }, ...columnsOf(sweep),
      { name: '', cell: runsButton }], sweep.groups, sweep.groups.map(curves.colourOf));
  }
  const element = card('table wide', 'Combinations', [], body.element,
    note('Each is the mean over its finished repeats, ± the 95% interval. p tests it against the ' +
      'best of its world and length, corrected for the number of comparisons.'));
  return { element, update };
}
