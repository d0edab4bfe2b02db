// What matters: each gene's importance, the objective against each gene, and any two quantities.
import { needsLog } from 'axes.js';
import { createViewTools } from 'chart.js';
import { button, card, fill, html, menu, note, refill } from 'dom.js';
import { ID, SECONDS, genesOf, outputsOf, sampleRemark, scatterOf } from 'evaluations.js';
import { percent, whole } from 'numbers.js';
import { createAxisChoice, createScatter } from 'scatter.js';

const FIRST_PANELS = 8;
const WIDEST_ROWS = 16;
const MOST_POINTS_IN_A_PANEL = 800;

/**
 * @param {Effects | undefined} effects
 * @param {string} name of a gene
 */
function shareOf(effects, name) {
  if (!effects || !(name in effects.shares)) return [];
  const [share, near] = [effects.shares[name], (effects.among_best || {})[name]];
  const isIdle = effects.no_effect.includes(name);
  return [html('b', { class: `share${isIdle ? ' idle' : ''}` },
    isIdle ? 'no effect seen' : percent(Math.max(share, Number.MIN_VALUE))),
  html('div', { class: 'track' }, html('div', { style: `width:${100 * share}%` })),
  html('small', {}, !isIdle && near > 0 && `${percent(near)} among the better half`)];
}

/**
 * @param {RecordedRun} run
 * @param {string} output
 */
function caption({ effects = {}, evaluations }, output) {
  const shares = output in effects ?
    `A share is the gene's part in the variance of ${output} over the whole ranges. It comes ` +
    `from a model that predicts ${percent(effects[output].explained)} of the variance among the ` +
    'evaluations, and can only guess where a panel has none.' :
    'It has no importances: those are for an objective or a constraint that a model can predict ' +
    'from the evaluations.';
  const hasFailures = evaluations.rows.some(row => row.status !== 'ok');
  return `Each panel has ${output} against one gene. ${shares} The ring is the best evaluation` +
    `${hasFailures ? ', and crosses on the top edge failed' : ''}.`;
}

/** @param {string} name of a gene */
function createPanel(name) {
  const scatter = createScatter(`Against ${name}`, 130);
  const head = html('div', { class: 'head' });
  return { name, head, scatter, element: html('div', { class: 'panel' }, head, scatter.element) };
}

/** @param {RecordedRun} run */
export function createMatters(run) {
  const [choices, grid] = [html('div', { class: 'tools' }), html('div', { class: 'panels' })];
  const [explanation, more] = [note(), html('div')];
  /** @type {ReturnType<createPanel>[]} */
  let panels = [];
  const scale = createViewTools(() => update(run), ['logY']);
  let [shown, place] = [FIRST_PANELS, 0];

  /** @param {RecordedRun} next */
  function update(next) {
    run = next;
    const [all, outputs, common] = [genesOf(run), outputsOf(run), scatterOf(run)];
    const [genes, names] = [all.slice(0, shown), outputs.map(({ name }) => name)];
    refill(choices, names, () => [names.length > 1 && menu('up', names, place, index => {
      place = index;
      update(run);
    })]);
    refill(grid, genes.map(({ name }) => name), () => {
      panels = genes.map(({ name }) => panels.find(one => one.name === name) || createPanel(name));
      return panels.map(({ element }) => element);
    });
    const every = Math.ceil(common.items.length / MOST_POINTS_IN_A_PANEL);
    const items = common.items.filter((row, i) => i % every === 0 || row === common.chosen);
    // The first rows are from all over the space. Later ones make any loss look logarithmic.
    const widest = common.items.slice(0, WIDEST_ROWS).map(outputs[place].of);
    const up = { ...outputs[place], log: scale.view({ logY: needsLog(widest) }).logY };
    panels.forEach(({ name, head, scatter }, i) => {
      fill(head, html('h3', {}, name), ...shareOf((run.effects || {})[names[place]], name));
      scatter.show({ ...common, items, across: genes[i], up, isBare: true });
    });
    refill(more, all.length - shown, () => [all.length > shown &&
      button(`Show more (${whole(all.length - shown)} left)`, () => {
        shown *= 4;
        update(run);
      }, { class: 'small' })]);
    explanation.textContent = caption(run, names[place]);
  }
  const tools = [choices, ...scale.buttons];
  const element = card('matters wide', 'What matters', tools, grid, more, explanation);
  return { element, update };
}

/**
 * @param {RecordedRun} run
 * @param {string} title
 * @param {(run: RecordedRun) => (string | undefined)[]} usual the names on the axes, at first
 */
export function createExplorer(run, title, usual) {
  const scatter = createScatter(title, 280);
  const choice = createAxisChoice(() => update(run));
  const remark = note();

  /** @param {RecordedRun} next */
  function update(next) {
    run = next;
    const [all, common] = [[...genesOf(run), ...outputsOf(run), ID, SECONDS], scatterOf(run)];
    const places = usual(run).map(name => all.findIndex(one => one.name === name));
    scatter.show({ ...common, ...choice.axes(all, places, common.items) });
    remark.textContent = sampleRemark(run.evaluations);
  }
  const element = card('explorer', title, [...choice.tools, scatter.save], scatter.element, remark);
  return { element, update };
}
