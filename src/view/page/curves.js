// A run's fitness and diversity over its generations.
import { createChart } from './chart.js';
import { card, html, toggle } from './dom.js';

/**
 * The buttons that set how a chart's axes are laid out.
 * @param {{ logarithmic: boolean, closeUp: boolean }} axes
 * @param {() => void} redraw
 */
export function axisTools(axes, redraw) {
  /** @type {[string, 'logarithmic' | 'closeUp'][]} */
  const tools = [['Log x', 'logarithmic'], ['Close-up', 'closeUp']];
  return tools.map(([name, key]) => toggle(name, axes[key], pressed => {
    axes[key] = pressed;
    redraw();
  }));
}

/** @param {Run} run */
function fitnessCurves({ history, best }) {
  /** @type {Series[]} */
  const series = [
    { name: 'best', colour: 'var(--c0)', points: history.map(([x, y]) => [x, y]) },
    {
      name: 'mean ± standard deviation',
      colour: 'var(--c1)',
      points: history.map(([x, , mean, spread]) => (
        mean === null || spread === null ? [x, mean] : [x, mean, mean - spread, mean + spread])),
    },
  ];
  const levels = Object.entries((best && best.baselines) || {})
    .flatMap(([name, { mean }]) => (mean === null ? [] : [{ name, y: mean }]));
  return { series, levels };
}

/** @param {Run} run */
export function createCurves(run) {
  const axes = { logarithmic: run.generation >= 500, closeUp: false };
  const fitness = createChart('Fitness', 220);
  const diversity = createChart('Diversity', 84);

  function redraw() {
    const xLabel = 'generation';
    fitness.show({ ...axes, xLabel, yLabel: 'fitness in training', ...fitnessCurves(run) });
    /** @type {Point[]} */
    const points = run.history.map(row => [row[0], row[4]]);
    const series = [{ name: 'diversity', colour: 'var(--c2)', points }];
    diversity.show({ ...axes, xLabel, yLabel: 'diversity', series });
  }

  const element = card('curves', 'Fitness', [...axisTools(axes, redraw), fitness.save],
    fitness.element, html('header', {}, html('h2', {}, 'Diversity'), diversity.save),
    diversity.element);
  /** @param {Run} next */
  function update(next) {
    run = next;
    redraw();
  }
  return { element, update };
}
