// The page of a sweep.
import { createChart } from './chart.js';
import { axisTools } from './curves.js';
import { card, facts, html, note, refill } from './dom.js';
import { createHeatmap, groupName } from './heatmap.js';
import { brief, whole } from './numbers.js';
import { scoreBars, scoreText } from './scores.js';
import { settingsCard } from './settings.js';
import { createTable } from './table.js';

const CURVE_COLOURS = 10;
const FIRST_CURVES = 4;

/** @param {Sweep} sweep */
function winnerCard({ groups: [best], varying, winner, ...sweep }) {
  const result = winner ? [
    scoreText(best.mean, best.interval, 'headline'),
    note(best.repeats_done > 1 ?
      `The mean true score of ${best.repeats_done} repeats, ± its 95% interval.` :
      'The true score of one run. Repeats would show how much of it is luck.'),
    facts(varying.map((name, i) => [name, best.values[i] || '–'])),
    scoreBars([['its best run', winner.best], ...Object.entries(winner.best.baselines || {})]),
  ] : [note('No run has finished with a score yet.')];
  return card('standing', 'Best combination', [], ...result, html('footer', {}, facts([
    ['runs finished', `${whole(sweep.runs_finished)} of ${whole(sweep.runs)}`],
    ['games played', brief(sweep.training_games)]])));
}

/** @param {Sweep} sweep */
function curvesCaption({ groups, curve_repeats: most }) {
  const count = groups.filter(group => group.curve).length;
  const repeats = groups.some(group => group.repeats > most) ? `first ${most} repeats` : 'repeats';
  return `A line is the mean of the ${repeats}, and its band runs from the worst to the best of ` +
    'them. Choose curves in the table or the heat map' +
    `${count < groups.length ? `; the best ${count} combinations have one` : ''}.`;
}

/** @param {Sweep} sweep */
export function createSweepView(sweep) {
  const keyOf = (/** @type {Group} */ group) => JSON.stringify(group.values);
  /** @type {string[] | undefined} by colour; until the user chooses, the best are shown */
  let choice;
  const chosen = () => choice || sweep.groups.slice(0, FIRST_CURVES).map(keyOf);

  /** @param {Group} group */
  function colourOf(group) {
    const place = group.curve ? chosen().indexOf(keyOf(group)) : -1;
    return place < 0 ? undefined : `var(--c${place % CURVE_COLOURS})`;
  }

  /** @param {Group} group */
  function flip(group) {
    if (!group.curve) return;
    choice = chosen();
    const place = choice.indexOf(keyOf(group));
    if (place >= 0) choice[place] = '';
    else choice[[...choice, ''].indexOf('')] = keyOf(group);
    redraw();
  }

  const axes = { logarithmic: true, closeUp: false };
  const standing = html('div', { class: 'slot' });
  const settings = html('div', { class: 'slot' });
  const caption = note();
  const chart = createChart('Curves', 280);
  const heatmap = createHeatmap(sweep, flip);
  const table = createTable(sweep, colourOf, flip);

  function redraw() {
    const series = sweep.groups.flatMap(group => {
      const colour = colourOf(group);
      return colour ? [{ name: groupName(sweep, group), colour, points: group.curve || [] }] : [];
    });
    chart.show({ ...axes, xLabel: 'games played', yLabel: 'best fitness in training', series });
    table.update(sweep);
  }

  /** @param {Page} page */
  function update(page) {
    sweep = page.sweep || sweep;
    const { winner } = sweep;
    refill(standing, sweep, () => [winnerCard(sweep)]);
    refill(settings, [sweep.settings, winner], () => [settingsCard('Settings of every run',
      sweep.settings, winner ? `To reproduce the best run, ${winner.folder}` : '',
      winner && winner.command)]);
    caption.textContent = curvesCaption(sweep);
    heatmap.update(sweep);
    redraw();
  }

  const curves = card('curves wide', 'Fitness for the games spent',
    [...axisTools(axes, redraw), chart.save], chart.element, caption);
  const element =
    html('div', { class: 'cards' }, standing, heatmap.element, curves, table.element, settings);
  return { element, update };
}
