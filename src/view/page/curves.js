// A run's fitness, its diversity and the search's own gauges, over the generations.
import { createChart, needsLog, viewTools } from 'chart.js';
import { card, html, note, refill } from 'dom.js';
import { whole } from 'numbers.js';

const DIVERSITY_COLUMN = 4;

/**
 * @param {Run} run
 * @param {number} index in a row
 * @returns {Point[]}
 */
function column({ history }, index) {
  return history.map(row => [row[0], row[index]]);
}

/** @param {Run} run */
function fitnessCurves(run) {
  const [objective = { name: 'fitness', sense: 'max' }] = run.objectives || [];
  /** @type {Series[]} */
  const series = [
    { name: objective.sense === 'min' ? 'best (lowest)' : 'best', short: 'best',
      colour: 'var(--c0)', points: column(run, 1) },
    { name: 'mean ± standard deviation', short: 'mean',
      colour: 'var(--c1)', points: run.history.map(([x, , y, spread]) => [x, y, spread]) },
  ];
  const levels = Object.entries((run.best && run.best.baselines) || {})
    .flatMap(([name, { mean }]) => (mean === null ? [] : [{ name, y: mean }]));
  return { series, levels, yLabel: `${objective.name} in training` };
}

/** @param {Run} run */
function thinningNote({ history, generation, missing, state }) {
  if (missing || history.length > generation) return '';
  return `${whole(history.length)} of the ${whole(generation + 1)} generations are drawn` + (
    state === 'running' ? ': since the last checkpoint, about one a second.' :
      ', among them the highs and lows of each stretch. Export the history for all of them.');
}

/** @param {string} name */
function gaugeChart(name) {
  const title = name[0].toUpperCase() + name.slice(1).replace(/[-_]/g, ' ');
  const chart = createChart(title, 84);
  const header = html('header', {}, html('h2', {}, title), chart.save);
  return { name: title.toLowerCase(), chart, element: html('div', {}, header, chart.element) };
}

/** @param {Run} run */
export function createCurves(run) {
  /** @type {View} */
  const view = { logX: run.generation >= 500, logY: needsLog(run.history.map(row => row[1])) };
  const fitness = createChart('Fitness', 220);
  const small = html('div', { class: 'gauges' });
  const thinning = note();
  /** @type {ReturnType<gaugeChart>[]} */
  let gauges = [];

  function redraw() {
    const xLabel = 'generation';
    fitness.show({ view, xLabel, ...fitnessCurves(run) });
    refill(small, run.gauges, () => {
      gauges = ['diversity', ...run.gauges || []].map(gaugeChart);
      return gauges.map(({ element }) => element);
    });
    gauges.forEach(({ name, chart }, i) => {
      const points = column(run, DIVERSITY_COLUMN + i);
      const logY = needsLog(points.map(([, y]) => y));
      const series = [{ name, colour: `var(--c${2 + i})`, points }];
      chart.show({ view: { ...view, logY }, xLabel, yLabel: name, series });
    });
    thinning.textContent = thinningNote(run);
  }

  const element = card('curves', 'Fitness', [...viewTools(view, redraw), fitness.save],
    fitness.element, small, thinning);
  /** @param {Run} next */
  function update(next) {
    run = next;
    redraw();
  }
  return { element, update };
}
