// The front of a run with several objectives: the genomes that no other beats in all of them.
import { digitsFor, frame, valueAxis } from 'axes.js';
import { axisMenus, card, facts, fill, html, note } from 'dom.js';
import { createFigure } from 'figure.js';
import { estimate, rounded, whole } from 'numbers.js';
import { genomeView } from 'genome.js';

/**
 * @param {Member[]} members in order across
 * @param {Objective[]} objectives
 * @param {number[]} axes places in `objectives`
 * @param {number} width
 * @param {Member} chosen
 */
function drawFront(members, objectives, axes, width, chosen) {
  const [x, y] = axes.map(axis => (/** @type {Member} */ member) => member.objectives[axis]);
  const edge = (/** @type {number} */ axis, /** @type {number} */ side) => (
    (/** @type {Member} */ m) => (
      Number(m.objectives[axes[axis]]) + side * (m.stderr[axes[axis]] || 0)));
  const [across, up] = axes.map((axis, i) => {
    const { name, sense } = objectives[axis];
    return valueAxis([-1, 1].flatMap(side => members.map(edge(i, side))),
      `${name} (${sense === 'min' ? 'lower' : 'higher'} is better)`, i ? 7 : width / 110);
  });
  const bar = { stroke: 'var(--c0)', strokeOpacity: 0.35 };
  const ring = (/** @type {Member} */ member) => Plot.dot([member], { x, y, r: 6 });
  const digits = Math.max(digitsFor(across), digitsFor(up));
  /** @type {Drawing} */
  const drawing = {
    options: { ...frame(across, up, width, 320),
      marks: [Plot.ruleY(members, { ...bar, y, x1: edge(0, -1), x2: edge(0, 1) }),
        Plot.ruleX(members, { ...bar, x, y1: edge(1, -1), y2: edge(1, 1) }),
        Plot.dot(members, { x, y, fill: 'var(--c0)', className: 'members' }), ring(chosen)] },
    stops: members.length,
    find: ([px, py], xScale, yScale) => d3.minIndex(members, (/** @type {Member} */ member) => (
      Math.hypot(xScale.apply(x(member)) - px, yScale.apply(y(member)) - py))),
    read: stop => ({
      x: x(members[stop]),
      y: y(members[stop]),
      marks: ring(members[stop]),
      lines: objectives.map(({ name }, i) => (
        { name, value: rounded(members[stop].objectives[i], digits) })),
    }),
  };
  return drawing;
}

/**
 * @param {Run} run
 * @param {Member[]} front not empty
 */
export function frontCard({ objectives = [], gene_types: genes }, front) {
  const axes = [0, 1];
  const inOrder = () => d3.sort(front, (/** @type {Member} */ m) => m.objectives[axes[0]]);
  const details = html('div', { class: 'side' });
  let [chosen] = inOrder();
  const figure = createFigure('Front', width => {
    const members = inOrder();
    const drawing = drawFront(members, objectives, axes, width, chosen);
    return { ...drawing, choose: i => show(members[i]) };
  });

  /** @param {Member} member */
  function show(member) {
    chosen = member;
    fill(details, facts(objectives.map(({ name }, i) => (
      [name, Object.values(estimate(member.objectives[i], member.stderr[i])).join(' ').trim()]))),
    genomeView({ label: '', text: member.genome, values: member.values }, genes));
    figure.redraw();
  }
  show(chosen);
  const isNoisy = front.some(member => member.stderr.some(Boolean));
  const menus = objectives.length > 2 ?
    axisMenus(objectives.map(({ name }) => name), axes, figure.redraw) : [];
  return card('front wide', 'Front', [...menus, figure.save],
    html('div', { class: 'pair' }, figure.element, details),
    note(`No genome found beats any of these ${whole(front.length)} in every objective. Choose ` +
      `one to see its genes.${isNoisy ? ' Bars are one standard error.' : ''}`));
}
