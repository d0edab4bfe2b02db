// The cards that a run's record gives.
import { createCores } from 'cores.js';
import { html, refill, slot } from 'dom.js';
import { ID, genesOf } from 'evaluations.js';
import { failuresCard } from 'failures.js';
import { createFit } from 'fit.js';
import { createListing } from 'listing.js';
import { createExplorer, createMatters } from 'matters.js';

/**
 * The names of the most important, for two axes.
 * @param {RecordedRun} run
 */
function twoGenes(run) {
  const names = genesOf(run).map(({ name }) => name);
  return names.length > 1 ? names.slice(0, 2) : [ID.name, names[0] || ID.name];
}

/**
 * Failures that no gene explains may have a cause in time, such as an outage.
 * @param {RecordedRun} run
 */
function whereItFailed(run) {
  const [first, second] = run.failing_genes || [];
  return second ? [first, second] : [ID.name, first || (genesOf(run)[0] || ID).name];
}

/**
 * The objective or, while nothing is feasible, a constraint that the nearest miss breaks.
 * @param {RecordedRun} run
 */
function progress({ constraints = [], equalities = {}, evaluations: { outputs, rows, best } }) {
  const miss = rows.find(({ id, infeasible }) => infeasible && id === best);
  const broken = miss && outputs.find(({ name }, i) => {
    const value = Number(miss.outputs[i]);
    return constraints.includes(name) &&
      (name in equalities ? Math.abs(value) > equalities[name] : value > 0);
  });
  return [ID.name, (broken || outputs[0]).name];
}

/** @param {RecordedRun} run */
function createResults(run) {
  const parts = [createMatters(run), createExplorer(run, 'Any two', twoGenes),
    createExplorer(run, 'Over the run', progress)];
  const [matters, ...explorers] = parts.map(({ element }) => element);
  return { parts, elements: [matters, html('div', { class: 'wide twins' }, ...explorers)] };
}

/** @param {RecordedRun} run */
function createFailures(run) {
  const [reasons, where] = [slot(), createExplorer(run, 'Where and when', whereItFailed)];
  const update = (/** @type {RecordedRun} */ next) => refill(reasons,
    [next.failures, next.evaluations.count], () => [failuresCard(next, next.failures || [])]);
  return { parts: [{ update }, where],
    elements: [html('div', { class: 'wide twins' }, reasons, where.element)] };
}

/** @param {RecordedRun} run */
function createLedger(run) {
  const parts = [createCores(run), createListing(run)];
  return { parts, elements: parts.map(({ element }) => element) };
}

/**
 * A place for cards that are made once the run has something for them.
 * @param {(run: RecordedRun) => boolean} isDue
 * @param {(run: RecordedRun) => { parts: { update(run: RecordedRun): void }[],
 *   elements: Element[] }} create
 */
function whenDue(isDue, create) {
  const element = slot();
  /** @type {ReturnType<create> | undefined} */
  let made;

  /** @param {Run} run */
  function update({ evaluations, ...rest }) {
    const run = evaluations && evaluations.rows.length > 0 && { ...rest, evaluations };
    element.hidden = !run || !isDue(run);
    if (!run || element.hidden) return;
    if (!made) element.append(...(made = create(run)).elements);
    for (const part of made.parts) part.update(run);
  }
  return { element, update };
}

export function createRecordCards() {
  return [whenDue(({ evaluations }) => Boolean(evaluations.residuals), createFit),
    whenDue(({ evaluations }) => evaluations.outputs.length > 0, createResults),
    whenDue(({ failures = [] }) => failures.length > 0, createFailures),
    whenDue(() => true, createLedger)];
}
