// Trying genomes, and evolving new ones, through the server.
import { button, card, fill, html } from 'dom.js';
import { createEvolutionForm } from 'evolution.js';
import { whole } from 'numbers.js';
import { createRunCards } from 'run.js';
import { scoreText } from 'scores.js';
import { attempt, post } from 'server.js';
import { settingFacts } from 'settings.js';
import { createTheatre } from 'theatre.js';

/**
 * @param {World} world
 * @param {(player: Player) => void} loaded
 */
function createGenomeForm(world, loaded) {
  const alert = html('p', { role: 'alert' });
  const result = html('p', { class: 'result', role: 'status' });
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
      /** @type {Player & { score: Score }} */
      const player = await post('/player', { text, seed: Math.max(1, randomOnes) })
        .finally(() => fill(result));
      const { mean, stderr, games = 0 } = player.score;
      if (player.label !== 'pasted') input.value = player.text;
      fill(result, `${player.label} scores `, scoreText(mean, stderr),
        ` over ${whole(games)} games`);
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
  const above = html('div', { class: 'slot' });
  const below = html('div', { class: 'slot' });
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
      fill(below, cards.below);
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
