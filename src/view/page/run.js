// The page of one run.
import { createCurves } from 'curves.js';
import { card, copyable, facts, html, note, refill, warning } from 'dom.js';
import { frontCard } from 'front.js';
import { brief, duration, whole } from 'numbers.js';
import { verdict } from 'scores.js';
import { settingsCard } from 'settings.js';
import { createTheatre } from 'theatre.js';

/** @param {Run} run */
function progressFacts(run) {
  const { generation, last_generation: last, settings, seconds, games_so_far: games } = run;
  const isTimed = settings['evolve-for'] && run.state !== 'finished';
  const outOf = isTimed ? '' : ` of ${whole(last)}`;
  /** @type {[string, string][]} */
  const pairs = [
    ['generation', generation < 0 ? 'none yet' : whole(generation) + outOf],
    ['genomes × games', `${settings.population} × ${settings.games}`],
    ['games played', brief(run.training_games)]];
  if (seconds) pairs.push(['time', duration(d3.sum(Object.values(seconds)))]);
  if (games) pairs.push(['games of the next generation', games.map(whole).join(' of ')]);
  return facts(pairs);
}

/** @param {Run} run */
function whyItEnded({ state, settings, ended_by: end, stopped_by: stop, ...run }) {
  if (state === 'stopped') {
    if (stop === 'max-time') return 'It stopped because its --max-time ran out.';
    return stop ? `It was stopped by the signal ${stop}, and saved its work.` :
      'It stopped without recording why, as when it is killed or fails. Its log may tell.';
  }
  if (end === 'target') return `It ended when fresh games confirmed --target ${settings.target}.`;
  if (end === 'time') return 'It ended when its time to evolve was used up.';
  if (end === 'patience') {
    return `It ended after --patience ${settings.patience} generations without a record.`;
  }
  return run.generation < run.last_generation ? 'It ended early, by --target or --patience.' :
    'It reached its last generation.';
}

/** @param {Run} run */
function ending(run) {
  if (!run.onward) return [];
  const isEarly = run.state === 'stopped' || run.generation < run.last_generation;
  const command = copyable(run.onward);
  return [html('p', { class: 'ending' }, `${whyItEnded(run)}${isEarly ? ' To go on:' : ''}`),
    isEarly ? command : html('details', {}, html('summary', {}, 'To go on'), command)];
}

/**
 * @param {Run} run
 * @returns {[title: string, ...result: Child[]]}
 */
function outcome({ best, front, no_champion: lack, objectives = [], constraints = [], ...run }) {
  const rules = constraints.length > 0 &&
    note(`A feasible genome keeps ${constraints.join(', ')} at 0 or below.`);
  if (lack) return ['No champion', warning(`There is none, since ${lack}.`), rules];
  const aims = objectives.length > 0 && facts(objectives.map(({ name, sense }) => (
    [sense === 'min' ? 'minimised' : 'maximised', name])));
  if (front) {
    return ['A front', html('span', { class: 'headline' }, html('b', {}, whole(front.length)), ' ',
      html('small', {}, 'genomes')), aims, rules];
  }
  if (best) return [best.provisional ? 'Leader so far' : 'Champion', ...verdict(best), aims, rules];
  return ['No result yet', note(run.generation < 0 ? 'There is no checkpoint yet.' :
    'No genome so far is feasible and has a finite score.'), aims, rules];
}

/** @param {Run} run */
function standingCard(run) {
  const { missing, damaged, invalid_genomes: invalid } = run;
  const [title, ...result] = outcome(run);
  return card('standing', title, [], ...result, ...ending(run),
    Boolean(damaged) && warning(`The newest ${damaged === 1 ? 'checkpoint is' :
      `${damaged} checkpoints are`} damaged. This is the run as it was before.`),
    missing && warning(`The checkpoints of generations ${missing} are gone or damaged.`),
    invalid > 0 && warning(`${whole(invalid)} genomes had a score that was not finite. They ` +
      'ranked last, and the curves leave them out.'),
    html('footer', {}, progressFacts(run)));
}

/**
 * The cards above and below the replay.
 * @param {Run} first
 */
export function createRunCards(first) {
  const [standing, front, settings] = [0, 1, 2].map(() => html('div', { class: 'slot' }));
  const curves = createCurves(first);

  /** @param {Run} run */
  function update(run) {
    refill(standing, { ...run, history: null }, () => [standingCard(run)]);
    refill(front, run.front, () => [run.front && run.front[0] && frontCard(run, run.front)]);
    refill(settings, [run.command, run.settings, run.origin], () => [
      settingsCard('Settings', run.settings, 'To reproduce this run', run.command, run.origin)]);
    curves.update(run);
  }
  return { above: [standing, curves.element, front], below: settings, update };
}

/**
 * @param {Page} page
 * @param {Run} first
 */
export function createRunView(page, first) {
  const cards = createRunCards(first);
  const theatre = createTheatre(page);

  /** @param {Page} next */
  function update({ run = first }) {
    cards.update(run);
    theatre.update(run.players);
  }
  const element = html('div', { class: 'cards' }, ...cards.above, theatre.element, cards.below);
  return { element, update };
}
