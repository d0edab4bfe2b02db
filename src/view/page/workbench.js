// Trying genomes, and evolving new ones, through the server.
import { button, card, fill, html, note } from './dom.js';
import { whole } from './numbers.js';
import { createRunCards } from './run.js';
import { scoreText } from './scores.js';
import { ask, attempt, pause } from './server.js';
import { createTheatre } from './theatre.js';

const EVOLUTION_POLL_SECONDS = 0.2;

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
    placeholder: `Paste ${world.length} ${world.genes ? 'numbers' : 'digits'}`,
  });
  let randomOnes = 0;

  /** @param {string} text */
  function load(text) {
    fill(result);
    return attempt(alert, async () => {
      randomOnes += Number(text === 'random');
      /** @type {Player & { score: Score }} */
      const player = await ask('/player', { text, seed: Math.max(1, randomOnes) });
      const { mean, stderr, games = 0 } = player.score;
      if (player.label !== 'pasted') input.value = player.text;
      fill(result, `${player.label} scores `, scoreText(mean, stderr),
        ` over ${whole(games)} games`);
      loaded(player);
    });
  }

  const element = card('trial', 'Try a genome', [], input, html('div', { class: 'tools' },
    button('Load', () => load(input.value.trim()), { class: 'primary' }),
    ...world.built_in.map(name => button(name, () => load(name)))), alert, result);
  return { element, load };
}

/** @param {Field} field */
function fieldInput({ name, help, value, min, max, whole: isWhole }) {
  return html('label', { title: help }, name, html('input',
    { type: 'number', required: true, name, value, min, max, step: isWhole ? 1 : 'any' }));
}

/**
 * @param {Field[]} fields
 * @param {(run: Run) => void} advanced
 * @param {() => void} started
 */
function createEvolutionForm(fields, advanced, started) {
  const alert = html('p', { role: 'alert' });
  const stop = button('Stop', () => attempt(alert, () => ask('/stop', {})), { disabled: true });
  const form = html('form', {}, html('div', { class: 'fields' }, ...fields.map(fieldInput)),
    html('div', { class: 'tools' }, html('button', { class: 'primary' }, 'Start'), stop,
      note('Pace is in generations a second, so that you can watch.')));
  let following = 0;

  /** @param {boolean} isExpected false if there may be no evolution at all */
  async function follow(isExpected) {
    const turn = ++following;
    while (turn === following) {
      /** @type {{ run?: Run }} */
      const { run } = await ask('/evolution');
      if (turn !== following) return;
      if (run) advanced(run);
      stop.disabled = run ? run.state !== 'running' : !isExpected;
      if (stop.disabled) return;
      await pause(EVOLUTION_POLL_SECONDS);
    }
  }

  form.addEventListener('submit', event => {
    event.preventDefault();
    fill(alert);
    attempt(alert, async () => {
      await ask('/start', Object.fromEntries(new FormData(form)));
      started();
      await follow(true);
    });
  });
  attempt(alert, () => follow(false));
  return card('nursery', 'Evolve one', [], form, alert);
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

  /** @param {string} [choice] */
  function recast(choice) {
    theatre.element.hidden = false;
    theatre.update([...evolved, ...tried.values()], choice);
  }

  /** @param {Run} run */
  function advanced(run) {
    const isNew = !cards;
    if (!cards) {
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
  const evolutionForm = createEvolutionForm(fields, advanced, () => { cards = undefined; });
  theatre.element.hidden = true;
  if (world.built_in.length) genomeForm.load(world.built_in[0]);
  return html('div', { class: 'cards' },
    genomeForm.element, evolutionForm, above, theatre.element, below);
}
