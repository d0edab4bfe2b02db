// Choosing a player and a board, and showing that player's genome and game.
import { adaptioArt } from './adaptio.js';
import { button, card, copyable, fill, html, note, refill } from './dom.js';
import { robiArt } from './robi.js';
import { createScreen } from './screen.js';
import { ask, attempt } from './server.js';
import { genomePicture } from './weights.js';

/**
 * @param {(player: Player, chosen: boolean) => void} show `chosen` is false for a mere update
 */
function createCast(show) {
  const element = html('div', { class: 'cast', role: 'group', 'aria-label': 'Player' });
  /** @type {Player[]} */
  let players = [];
  let wanted = '';
  const current = () => players.find(player => player.label === wanted) || players[0];

  /**
   * @param {Player[]} next
   * @param {string} [choice] a label
   */
  function update(next, choice) {
    players = next;
    if (choice !== undefined) wanted = choice;
    if (!players.length) return;
    const labels = players.map(player => player.label);
    refill(element, [labels, current().label], () => labels.map(name => button(name,
      () => update(players, name), { 'aria-pressed': String(name === current().label) })));
    show(current(), choice !== undefined);
  }
  return { element, update, current };
}

/** @param {Player} player */
function genomeText(player) {
  return !player.bot &&
    html('details', {}, html('summary', {}, 'The genome as text'), copyable(player.text));
}

/**
 * For a game that has no replay.
 * @param {Page} page
 */
function createGallery({ world, run, hitch }) {
  const body = html('div');
  const { genes } = world || run || { genes: undefined };
  const cast = createCast(player => (
    refill(body, player.text, () => [genomePicture(player, genes), genomeText(player)])));
  const element = card('theatre wide', 'Genome', [], cast.element, body,
    hitch && note(`There is no replay: ${hitch}.`));
  return { element, update: cast.update };
}

/** @param {Art} art */
function createReplays(art) {
  const side = html('div', { class: 'side' });
  const place = html('span', { class: 'place' });
  const alert = html('p', { role: 'alert' });
  /** @type {ReturnType<Art['panel']>} */
  let panel;
  let board = 1;
  let asked = { text: '', label: '' };
  let loading = 0;
  const screen = createScreen(art, moment => panel.show(moment));

  /** @param {Player} player */
  async function load(player) {
    const request = { text: player.text, label: player.label, board };
    asked = request;
    loading++;
    /** @type {Recording} */
    const recording = await Promise.resolve(
      player.recordings ? player.recordings[board - 1] : ask('/recording', request),
    ).finally(() => loading--);
    if (asked !== request) return;
    panel = art.panel(player);
    fill(side, panel.element, genomeText(player));
    place.textContent = `Board ${recording.board}${recording.title && `: ${recording.title}`}`;
    screen.load(recording);
  }

  // A new leader does not interrupt the game that is being watched.
  const cast = createCast((player, chosen) => {
    const isNew = player.text !== asked.text && !loading && !screen.isInUse();
    if (chosen || isNew || player.label !== asked.label) attempt(alert, () => load(player));
  });

  /** @param {number} by */
  function turn(by) {
    const player = cast.current();
    const count = player.recordings && player.recordings.length;
    board = count ? (board - 1 + by + count) % count + 1 : Math.max(1, board + by);
    attempt(alert, () => load(player));
  }

  const element = card('theatre wide', 'Replay', [place,
    button('Previous', () => turn(-1), { class: 'small', 'aria-label': 'Previous board' }),
    button('Next board', () => turn(1), { class: 'small' })],
  cast.element, alert, html('div', { class: 'split' }, screen.element, side));
  return { element, update: cast.update };
}

/** @param {Page} page */
export function createTheatre(page) {
  const { world } = page;
  if (!world || !world.legend) return createGallery(page);
  const { game, legend } = world;
  return createReplays(game === 'robi' ? robiArt(legend) : adaptioArt(world, legend));
}
