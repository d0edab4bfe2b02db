// A run's fitness, its diversity and the search's own gauges, over the generations.
import { needsLog } from 'axes.js';
import { createChart, createViewTools } from 'chart.js';
import { capitalised, card, html, note, refill } from 'dom.js';
import { extent, whole } from 'numbers.js';

const DIVERSITY_COLUMN = 4;

/** A mean that ranges this many times as widely as the best would flatten it, as penalties do. */
const WIDEST_MEAN = 100;

/**
 * @param {(Measure | undefined)[][]} rows
 * @param {number} index
 * @returns {Point[]}
 */
function column(rows, index) {
  return rows.map(row => [Number(row[0]), row[index]]);
}

/** @param {Run} run */
function fitnessCurves({ objectives = [], history, best }) {
  const [objective = { name: 'fitness', sense: 'max' }] = objectives;
  const [bests, means] = [1, 2].map(index => history.map(row => row[index]));
  const [[low, high], [least, most]] = [bests, means].map(extent);
  const scale = Math.max(high - low, Math.abs(low), Math.abs(high)) || Infinity;
  /** @type {Series[]} */
  const series = [
    { name: objective.sense === 'min' ? 'best (lowest)' : 'best', short: 'best',
      colour: 'var(--c0)', points: column(history, 1) },
    { name: 'mean ± standard deviation', short: 'mean', colour: 'var(--c1)',
      points: history.map(([x, , y, spread]) => [x, y, spread]),
      isHidden: !needsLog(bests) && Math.max(-least, most) > WIDEST_MEAN * scale },
  ];
  const levels = Object.entries((best && best.baselines) || {})
    .flatMap(([name, { mean }]) => (mean === null ? [] : [{ name, y: mean }]));
  return { series, levels, yLabel: `${objective.name} in training` };
}

/**
 * For the small charts: the other objectives, and then the search's own figures.
 * @param {Run} run
 * @returns {Map<string, Point[]>}
 */
function lesserCurves({ history, gauges = [], objectives = [], ...run }) {
  const fronts = run.front_history;
  const curves = new Map(objectives.slice(1).map(({ name }, i) => (
    [`best ${name}`, column(fronts || [], 3 + i)])));
  ['diversity', ...gauges].forEach((name, i) => (
    curves.set(name.replace(/[-_]/g, ' '), column(history, DIVERSITY_COLUMN + i))));
  if (fronts && run.in_sweep) curves.set('hypervolume', column(fronts, 1));
  // A search leaves a gauge empty where it does not apply.
  return new Map([...curves].filter(([, points]) => points.some(([, y]) => typeof y === 'number')));
}

/** @param {Run} run */
function caption({ history, generation, missing, state }) {
  if (!history.some(([, best]) => typeof best === 'number')) {
    return generation < 0 ? '' : 'No generation has a feasible genome with a finite score.';
  }
  if (missing || history.length > generation) return '';
  return `${whole(history.length)} of the ${whole(generation + 1)} generations are drawn` + (
    state === 'running' ? ': since the last checkpoint, about one a second.' :
      ', among them the highs and lows of each stretch. Export the history for all of them.');
}

/** @param {string} name */
function smallChart(name) {
  const chart = createChart(capitalised(name), 84);
  const header = html('header', {}, html('h2', {}, capitalised(name)), chart.save);
  return { chart, element: html('div', {}, header, chart.element) };
}

/** @param {Run} run */
export function createCurves(run) {
  const tools = createViewTools(() => update(run));
  const fitness = createChart('Fitness', 220);
  const small = html('div', { class: 'gauges' });
  const remark = note();
  /** @type {ReturnType<smallChart>[]} */
  let charts = [];

  /** @param {Run} next */
  function update(next) {
    run = next;
    const [xLabel, lesser] = ['generation', lesserCurves(run)];
    const view = tools.view(
      { logX: run.generation >= 500, logY: needsLog(run.history.map(row => row[1])) });
    fitness.show({ view, xLabel, ...fitnessCurves(run) });
    refill(small, [...lesser.keys()], () => {
      charts = [...lesser.keys()].map(smallChart);
      return charts.map(({ element }) => element);
    });
    [...lesser].forEach(([name, points], i) => {
      const logY = needsLog(points.map(([, y]) => y));
      const series = [{ name, colour: `var(--c${2 + i % 8})`, points }];
      charts[i].chart.show({ view: { ...view, logY }, xLabel, yLabel: name, series });
    });
    remark.textContent = caption(run);
  }

  const element = card('curves', 'Fitness', [...tools.buttons, fitness.save],
    fitness.element, small, remark);
  return { element, update };
}
