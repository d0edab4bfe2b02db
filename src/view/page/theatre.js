// Choosing a board and one or two players, and showing their genomes and games.
import { adaptioArt } from 'adaptio.js';
import { plainArt } from 'board.js';
import { button, card, fill, html, menu, note, refill } from 'dom.js';
import { robiArt } from 'robi.js';
import { createScreen, createStage } from 'screen.js';
import { attempt, post } from 'server.js';
import { genomeView } from 'genome.js';

/**
 * @param {(players: Player[], chosen: boolean) => void} show `chosen` is false for a mere update
 */
function createCast(show) {
  const element = html('div', { class: 'cast', role: 'group', 'aria-label': 'Player' });
  /** @type {Player[]} */
  let players = [];
  const wanted = ['', ''];
  const named = (/** @type {string} */ label) => players.filter(player => player.label === label);
  const current = () => [named(wanted[0])[0] || players[0], ...named(wanted[1])];

  /**
   * @param {Player[]} next
   * @param {string} [choice] a label
   * @param {number} [side]
   */
  function update(next, choice, side = 0) {
    players = next;
    if (choice !== undefined) wanted[side] = choice;
    if (!players.length) return;
    const labels = players.map(player => player.label);
    const [first, second] = current().map(player => player.label);
    refill(element, [labels, first, second], () => [
      ...labels.map(name => button(name, () => update(players, name),
        { 'aria-pressed': String(name === first) })),
      labels.length > 1 && menu('beside', ['no one', ...labels], labels.indexOf(second) + 1,
        index => update(players, labels[index - 1] || '', 1))]);
    show(current(), choice !== undefined);
  }
  return { element, update, current };
}

/**
 * @param {Page} page
 * @param {string | undefined} reason why there is no replay
 */
function createGallery({ world, run }, reason) {
  const body = html('div');
  const genes = world ? world.genes : run && run.gene_types;
  const cast = createCast(players => refill(body, players, () => {
    body.className = players.length > 1 ? 'pair' : '';
    return players.map(player => html('div', {}, players.length > 1 && html('h3', {}, player.label),
      genomeView(player, genes)));
  }));
  const element = card('theatre wide', 'Genome', [], cast.element, body,
    reason && note(`There is no replay: ${reason}.`));
  return { element, update: cast.update };
}

/**
 * @param {Art} art
 * @param {boolean} costly whether the server may play only when asked
 */
function createReplays(art, costly) {
  const place = html('span', { class: 'place' });
  const alert = html('p', { role: 'alert' });
  const offer = html('p', { class: 'note offer' });
  const screen = createScreen();
  let board = 1;
  /** @type {Player[]} */
  let asked = [];
  let loading = 0;

  /**
   * @param {Player[]} players
   * @param {boolean} yields to a game that the viewer has begun to watch meanwhile
   */
  async function fetchGames(players, yields) {
    asked = players;
    loading++;
    /** @type {Recording[]} */
    const games = await Promise.all(players.map(({ text, recordings }) => (
      recordings ? recordings[board - 1] : post('/recording', { text, board }))))
      .catch(error => {
        asked = [];
        throw error;
      }).finally(() => loading--);
    if (asked !== players) return;
    if (yields && screen.isInUse()) {
      offerNewest();
      return;
    }
    place.textContent = `Board ${games[0].board}${games[0].title && `: ${games[0].title}`}`;
    screen.load(players.map((player, i) => createStage(art, player, games[i])));
  }

  function load(yields = false) {
    fill(offer);
    return attempt(alert, () => fetchGames(cast.current(), yields));
  }

  function offerNewest() {
    fill(offer, 'This game is of an earlier leader. ',
      button('Show the newest', () => load(), { class: 'small' }));
  }

  // A new leader does not interrupt the game that is being watched.
  const cast = createCast((players, chosen) => {
    const differ = (/** @type {'text' | 'label'} */ key) => (
      players.some((player, i) => !asked[i] || player[key] !== asked[i][key]));
    if (!chosen && !differ('text') && !differ('label')) return;
    if (costly) {
      refill(offer, players.map(({ text }) => text), () => [
        'A game of this world may take minutes. ',
        button('Play it', () => load(), { class: 'small' })]);
    } else if (chosen || differ('label')) {
      load();
    } else if (!loading && !screen.isInUse()) {
      load(true);
    } else if (!loading && !offer.firstChild) {
      offerNewest();
    }
  });

  /** @param {number} by */
  function turn(by) {
    const count = (cast.current()[0].recordings || []).length;
    board = count ? (board - 1 + by + count) % count + 1 : Math.max(1, board + by);
    load();
  }

  const element = card('theatre wide', 'Replay', [place,
    button('Previous', () => turn(-1), { class: 'small', 'aria-label': 'Previous board' }),
    button('Next board', () => turn(1), { class: 'small' })],
  cast.element, alert, offer, screen.element);
  return { element, update: cast.update };
}

/** @param {World} world */
function artOf(world) {
  const { game, legend } = world;
  if (legend && game === 'robi') return robiArt(legend);
  return legend && game === 'adaptio' ? adaptioArt(world, legend) : plainArt(world);
}

/** @param {Page} page */
function createBody(page) {
  const { world, served, run } = page;
  if (!world || !world.has_replay) return createGallery(page, page.why_no_world);
  if (served || (run && run.players.some(player => player.recordings))) {
    return createReplays(artOf(world), Boolean(served && world.costly));
  }
  return createGallery(page, 'this world is costly to play; report --play records it');
}

/** @param {Page} page */
export function createTheatre(page) {
  const { element, update } = createBody(page);
  element.hidden = true;

  /** @type {typeof update} */
  const recast = (players, choice) => {
    element.hidden = !players.length;
    update(players, choice);
  };
  return { element, update: recast };
}
