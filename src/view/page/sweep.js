// The page of a sweep.
import { needsLog } from 'axes.js';
import { createChart, createViewTools } from 'chart.js';
import { conclusionCard } from 'conclusion.js';
import { card, html, note, refill, slot } from 'dom.js';
import { curveLabel, groupName, shortName } from 'groups.js';
import { createHeatmap } from 'heatmap.js';
import { createRuns } from 'runs.js';
import { settingsCard } from 'settings.js';
import { createSweepFronts } from 'sweep-fronts.js';
import { createTable } from 'table.js';

const THEME_COLOURS = 10;
const DASHES = [undefined, '7 3', '2 3', '9 3 2 3'];
const GOLDEN_ANGLE = 137.5;
const FIRST_CURVES = 4;

/**
 * No two curves have the same colour, and those whose colours may be close differ in their dashes.
 * @param {number} place
 */
function looks(place) {
  return {
    colour: place < THEME_COLOURS ? `var(--c${place})` :
      String(d3.hcl(place * GOLDEN_ANGLE, 60, 58)),
    dash: DASHES[Math.floor(place / THEME_COLOURS) % DASHES.length],
  };
}

/** @param {Sweep} sweep */
function curvesCaption({ groups, curve_repeats: most }) {
  const repeats = groups.some(group => group.repeats > most) ? `first ${most} repeats` : 'repeats';
  return `A line is the mean of the ${repeats} that got so far, and its band the 95% interval. ` +
    'A run that finished early keeps its last value. ' +
    `Choose curves in the table${groups.every(group => group.curve) ? '' : '; not all have one'}.`;
}

/**
 * @param {Sweep} sweep
 * @param {() => void} changed
 */
function createCurves(sweep, changed) {
  /** @type {string[] | undefined} by colour; until the user chooses, the best are shown */
  let choice;
  const chosen = () => choice ||
    sweep.groups.filter(group => group.curve).slice(0, FIRST_CURVES).map(group => group.name);
  let shown = chosen();
  const tools = createViewTools(changed);
  const chart = createChart('Curves', 280);
  const caption = note();

  /** @param {Group} group */
  function colourOf({ name, curve }) {
    return curve && shown.includes(name) ? looks(shown.indexOf(name)).colour : undefined;
  }

  /** @param {Group} group */
  function flip({ name }) {
    choice = chosen();
    if (choice.includes(name)) choice[choice.indexOf(name)] = '';
    else choice[[...choice, ''].indexOf('')] = name;
    changed();
  }

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    shown = chosen();
    const series = sweep.groups.filter(colourOf).map(group => ({
      ...looks(shown.indexOf(group.name)),
      name: groupName(sweep, group),
      short: shortName(sweep, group),
      points: (group.curve || []).map(([x, y, margin, count]) => /** @type {Point} */ (
        [x, y, margin, count < group.repeats ? `(${count} of ${group.repeats})` : ''])),
    }));
    const logY = needsLog(series.flatMap(({ points }) => points.map(([, y]) => y)));
    const view = tools.view({ logX: true, logY });
    chart.show({ view, xLabel: 'games played', yLabel: curveLabel(sweep), series });
    caption.textContent = curvesCaption(sweep);
  }
  const element = card('curves wide', 'Fitness for the games spent',
    [...tools.buttons, chart.save], chart.element, caption);
  return { element, update, colourOf, flip };
}

/**
 * @param {Page} page
 * @param {Sweep} sweep
 */
export function createSweepView(page, sweep) {
  const [standing, settings] = [slot(), slot()];
  const runs = createRuns(page, sweep);
  const curves = createCurves(sweep, () => {
    for (const part of [curves, fronts, table]) part.update(sweep);
  });
  const fronts = createSweepFronts(sweep, curves.colourOf);
  const heatmap = createHeatmap(sweep, runs.show);
  const table = createTable(sweep, curves, runs.show);

  /** @param {Page} next */
  function update(next) {
    sweep = next.sweep || sweep;
    const { shared, winner } = sweep;
    refill(standing, sweep, () => [conclusionCard(sweep)]);
    refill(settings, [shared, winner], () => [settingsCard('Settings of every run', shared,
      `To reproduce the best run of the best combination, ${winner && winner.folder}`,
      winner && winner.command)]);
    for (const part of [heatmap, runs, curves, fronts, table]) part.update(sweep);
  }
  const element = html('div', { class: 'cards' }, standing, heatmap.element, ...runs.elements,
    curves.element, fronts.element, table.element, settings);
  return { element, update };
}
