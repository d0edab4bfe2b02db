// The front of a run with several objectives: the genomes that no other beats in all of them.
import { card, facts, html, note, refill } from 'dom.js';
import { genomeView } from 'genome.js';
import { counted, estimate, rounded } from 'numbers.js';
import { createAxisChoice, createScatter, shadesOf, valueText } from 'scatter.js';

/** @type {Key} */
const PLAIN = { name: '', colour: 'var(--c0)' };

/**
 * @param {Run} run
 * @param {Member} member
 */
function memberDetails({ objectives = [], constraints = [], gene_types: genes }, member) {
  const { constraints: margins, genome: text, values } = member;
  const kept = margins && constraints.length > 0;
  const score = (/** @type {number} */ i) => estimate(member.objectives[i], member.stderr[i] || 0);
  return [
    facts(objectives.map(({ name }, i) => [name, Object.values(score(i)).join(' ').trim()])),
    kept && html('h3', {}, 'Constraints'),
    kept && facts(constraints.map((name, i) => [name, rounded(margins[i])])),
    genomeView({ label: '', text, values }, genes)];
}

/**
 * @param {Run} run
 * @param {Member[]} front
 */
function caption({ state }, front) {
  const isProvisional = state !== 'finished';
  const which = front.length > 1 ? `any of these ${counted(front.length, 'genome')}` : 'this one';
  return `No genome found${isProvisional ? ' so far' : ''} beats ${which} in every objective. ` +
    (isProvisional ? 'The values are those of training. ' : '') +
    (front.length > 1 ? 'Choose one to see its genes. ' : '') +
    (front.some(member => member.stderr.some(Boolean)) ? 'Bars are one standard error.' : '');
}

/** @param {Run} run */
export function createFront(run) {
  const scatter = createScatter('Front', 320);
  const choice = createAxisChoice(() => update(run));
  const [details, explanation] = [html('div', { class: 'side' }), note()];
  const element = card('front wide', 'Front', [...choice.tools, scatter.save],
    html('div', { class: 'pair' }, scatter.element, details), explanation);
  let chosenGenome = '';

  /** @param {Member} member */
  function choose({ genome }) {
    chosenGenome = genome;
    update(run);
  }

  /** @param {Run} next */
  function update(next) {
    run = next;
    const { front: items = [], objectives = [] } = run;
    element.hidden = !items.length;
    if (element.hidden) return;
    /** @type {Quantity<Member>[]} */
    const aims = objectives.map((objective, i) => (
      { ...objective, of: member => member.objectives[i], error: m => m.stderr[i] || 0 }));
    const { places, across, up } = choice.axes(aims, [0, 1], items);
    const third = aims.find((_, i) => !places.includes(i));
    const chosen = items.find(({ genome }) => genome === chosenGenome) || items[0];
    scatter.show({
      items, across, up, chosen, choose,
      ...third ? shadesOf(third, items) : { keys: [], keyOf: () => PLAIN },
      lines: member => aims.map(aim => ({ name: aim.name, value: valueText(aim, member) })),
    });
    refill(details, chosen, () => memberDetails(run, chosen));
    explanation.textContent = caption(run, items);
  }
  return { element, update };
}
