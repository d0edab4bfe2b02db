// The page of one run.
import { createCurves } from './curves.js';
import { card, facts, html, note, refill } from './dom.js';
import { brief, duration, whole } from './numbers.js';
import { verdict } from './scores.js';
import { settingsCard } from './settings.js';
import { createTheatre } from './theatre.js';

/** @param {Run} run */
function progressFacts({ generation, last_generation: last, training_games, settings, seconds }) {
  /** @type {[string, string][]} */
  const pairs = [
    ['generation', generation < 0 ? 'none yet' : `${whole(generation)} of ${whole(last)}`],
    ['genomes × games', `${settings.population} × ${settings.games}`],
    ['games played', brief(training_games)]];
  if (seconds) pairs.push(['time', duration(Object.values(seconds).reduce((a, b) => a + b, 0))]);
  return facts(pairs);
}

/** @param {Run} run */
function standingCard(run) {
  const { best, missing, invalid_genomes: invalid } = run;
  const warning = (/** @type {string} */ text) => html('p', { class: 'warning' }, text);
  return card('standing', best && !best.provisional ? 'Champion' : 'Leader so far', [],
    ...(best ? verdict(best) : [note('There is no checkpoint yet.')]),
    missing && warning(`The checkpoints of generations ${missing} are gone.`),
    invalid > 0 && warning(`${whole(invalid)} genomes had a score that was not finite. They ` +
      'ranked last, and the curves leave them out.'),
    html('footer', {}, progressFacts(run)));
}

/**
 * The cards above and below the replay.
 * @param {Run} first
 */
export function createRunCards(first) {
  const standing = html('div', { class: 'slot' });
  const settings = html('div', { class: 'slot' });
  const curves = createCurves(first);

  /** @param {Run} run */
  function update(run) {
    refill(standing, [run.best, run.generation, run.last_generation], () => [standingCard(run)]);
    refill(settings, [run.command, Boolean(run.origin)], () => [
      settingsCard('Settings', run.settings, 'To reproduce this run', run.command, run.origin)]);
    curves.update(run);
  }
  return { above: [standing, curves.element], below: settings, update };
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
    theatre.element.hidden = !run.players.length;
    theatre.update(run.players);
  }
  const element = html('div', { class: 'cards' }, ...cards.above, theatre.element, cards.below);
  return { element, update };
}
