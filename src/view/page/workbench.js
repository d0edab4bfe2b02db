// Trying genomes, and evolving new ones, through the server.
import { button, card, fill, html, slot, warning } from 'dom.js';
import { createEvolutionForm } from 'evolution.js';
import { counted } from 'numbers.js';
import { createRunCards } from 'run.js';
import { measureFacts, scoreText } from 'scores.js';
import { attempt, post } from 'server.js';
import { settingFacts } from 'settings.js';
import { createTheatre } from 'theatre.js';

/** @param {Trial} trial */
function trialResult({ label, score, broken, failure }) {
  const { mean, stderr, games = 0, failed_games: failed = 0 } = score;
  return [
    failed < games && html('p', {}, `${label} scores `, scoreText(mean, stderr),
      ` over ${counted(games - failed, 'game')}`),
    failed < games && measureFacts(score),
    broken.length > 0 && warning(`It is not feasible: it breaks ${broken.join(', ')}.`),
    failure && warning(`A game failed: ${failure.reason}`),
    failure && failure.stderr && html('pre', {}, failure.stderr)];
}

/**
 * @param {World} world
 * @param {(player: Player) => void} loaded
 */
function createGenomeForm(world, loaded) {
  const alert = html('p', { role: 'alert' });
  const result = html('div', { class: 'result', role: 'status' });
  const input = html('textarea', {
    rows: 2,
    spellcheck: 'false',
    'aria-label': 'Genome',
    placeholder: `Paste ${world.length} ${world.genes ? 'values' : 'digits'}`,
  });
  let randomOnes = 0;

  /** @param {string} text */
  function load(text) {
    fill(result, 'Playing…');
    return attempt(alert, async () => {
      randomOnes += Number(text === 'random');
      /** @type {Trial} */
      const player = await post('/player', { text, seed: Math.max(1, randomOnes) })
        .finally(() => fill(result));
      if (player.label !== 'pasted') input.value = player.text;
      fill(result, ...trialResult(player));
      loaded(player);
    });
  }

  const element = card('trial', 'Try a genome', [], input, html('div', { class: 'tools' },
    button('Load', () => load(input.value.trim()), { class: 'primary' }),
    ...world.built_in.map(name => button(name, () => load(name)))), alert, result,
  html('footer', {}, html('h3', {}, 'Scored under'), settingFacts(world.settings)));
  return { element, load };
}

/**
 * @param {Page} page
 * @param {World} world
 * @param {Field[]} fields
 */
export function createWorkbench(page, world, fields) {
  const theatre = createTheatre(page);
  const [above, below] = [slot(), slot()];
  /** @type {ReturnType<createRunCards> | undefined} */
  let cards;
  /** @type {Player[]} */
  let evolved = [];
  /** @type {Map<string, Player>} */
  const tried = new Map();
  let shownNumber = 0;

  /** @param {string} [choice] */
  function recast(choice) {
    theatre.update([...evolved, ...tried.values()], choice);
  }

  /**
   * @param {Run} run
   * @param {number} number
   */
  function advanced(run, number) {
    const isNew = number !== shownNumber;
    if (isNew || !cards) {
      const label = `champion of evolution ${shownNumber}`;
      const champion = evolved.find(player => player.label === 'champion');
      if (champion) tried.set(label, { ...champion, label });
      shownNumber = number;
      cards = createRunCards(run);
      fill(above, ...cards.above);
      fill(below, ...cards.below);
    }
    cards.update(run);
    evolved = run.players;
    recast(isNew ? '' : undefined);
  }

  const genomeForm = createGenomeForm(world, player => {
    tried.set(player.label, player);
    recast(player.label);
  });
  const evolutionForm = createEvolutionForm(page, fields, advanced);
  if (world.built_in.length && !world.costly) genomeForm.load(world.built_in[0]);
  return html('div', { class: 'cards' },
    genomeForm.element, evolutionForm, above, theatre.element, below);
}
