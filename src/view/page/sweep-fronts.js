// The fronts of a sweep's runs, one over another.
import { card, note } from 'dom.js';
import { groupName, rankingRule } from 'groups.js';
import { createAxisChoice, createScatter, valueText } from 'scatter.js';

/** @typedef {{ key: Key, seed?: number, point: Measure[] }} Mark */

/** @type {Key} */
const REFERENCE = { name: 'reference point', colour: 'var(--ink)', shape: 'cross' };

/**
 * @param {Sweep} sweep
 * @param {(group: Group) => string | undefined} colourOf those with none are left out
 */
export function createSweepFronts(sweep, colourOf) {
  const scatter = createScatter('Fronts', 320);
  const choice = createAxisChoice(() => update(sweep));
  const caption = note();
  const element = card('front wide', 'Fronts', [...choice.tools, scatter.save], scatter.element,
    caption);

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    const contest = sweep.contests.find(({ reference }) => reference);
    element.hidden = !contest;
    if (!contest) return;
    const reference = contest.reference || {};
    const hasSameAims = (/** @type {Group} */ group) => (
      String(Object.keys(sweep.contests[group.contest].reference || {})) ===
      String(Object.keys(reference)));
    /** @type {Mark[]} */
    const items = sweep.groups.filter(colourOf).filter(hasSameAims).flatMap(group => {
      /** @type {Key} */
      const key = { name: groupName(sweep, group), colour: String(colourOf(group)), shape: 'dot' };
      return (group.runs || []).flatMap(({ seed, front = [] }) => (
        front.map(point => ({ key, seed, point }))));
    });
    items.push({ key: REFERENCE, point: Object.values(reference) });
    /** @type {Quantity<Mark>[]} */
    const aims = Object.keys(reference).map((name, i) => ({ name, of: ({ point }) => point[i] }));
    scatter.show({
      items,
      ...choice.axes(aims, [0, 1], items),
      keys: [...new Set(items.map(({ key }) => key))],
      keyOf: ({ key }) => key,
      lines: item => [{ ...item.key, value: item.seed === undefined ? '' : `seed ${item.seed}` },
        ...aims.map(aim => ({ name: aim.name, value: valueText(aim, item) }))],
    });
    caption.textContent = 'Each run\'s front, for the combinations whose curves are shown. ' +
      rankingRule(contest);
  }
  return { element, update };
}
