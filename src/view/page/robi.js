// How Robi looks, and its genome as one small picture for each situation.
import { drawCells } from 'board.js';
import { html, menu, note, refill, svg } from 'dom.js';

/** @type {Record<string, string>} */
const ACTION_ICONS = {
  up: 'M0 3V-3M-2.6 -.5L0 -3L2.6 -.5',
  down: 'M0 -3V3M-2.6 .5L0 3L2.6 .5',
  left: 'M3 0H-3M-.5 -2.6L-3 0L-.5 2.6',
  right: 'M-3 0H3M.5 -2.6L3 0L.5 2.6',
  pick: 'M-2.8 .2L-.8 2.2L2.8 -2',
  random: 'M-1.8 -1.5A1.9 1.9 0 1 1 0 .6M0 3.1h0',
  stay: 'M-2.4 0H2.4',
};

/** @type {Art['food']} */
function can(x, y) {
  return `M${x + 0.35} ${y + 0.31}a.15 .06 0 0 1 .3 0v.38a.15 .06 0 0 1 -.3 0z`;
}

/** @type {Art['food']} */
function largeCan(x, y) {
  return `M${x + 0.26} ${y + 0.24}a.24 .09 0 0 1 .48 0v.52a.24 .09 0 0 1 -.48 0z`;
}

function robot() {
  return svg('g', { class: 'robot' },
    svg('path', { class: 'aerial', d: 'M0 -.24V-.38' }),
    svg('circle', { cy: -0.4, r: 0.05 }),
    svg('rect', { x: -0.33, y: -0.26, width: 0.66, height: 0.6, rx: 0.16 }),
    svg('path', { class: 'face', d: 'M-.13 -.06v.06M.13 -.06v.06M-.1 .16Q0 .22 .1 .16' }),
    svg('path', { class: 'food underfoot', d: can(-0.19, -0.28) }));
}

/** @param {string} action */
function actionBadge(action) {
  return [svg('circle', { class: `badge ${action}`, r: 5.4 }),
    svg('path', { class: 'icon', d: ACTION_ICONS[action] })];
}

/**
 * @param {Situation} situation
 * @param {string} action
 * @param {string | undefined} nextState
 */
function situationTile({ gene, up, down, left, right, here }, action, nextState) {
  return svg('svg', { class: 'tile', viewBox: '-.3 -.3 3.6 4.9', 'data-gene': gene },
    svg('title', {}, `gene ${gene}: ${action}`),
    ...drawCells([[1, 0, up], [1, 2, down], [0, 1, left], [2, 1, right], [1, 1, here]], largeCan),
    svg('g', { transform: 'translate(1.5 3.78) scale(.118)' }, ...actionBadge(action)),
    nextState && svg('text', { x: 2.3, y: 4.2 }, nextState));
}

/** @param {string[]} actions */
function actionKey(actions) {
  return html('div', { class: 'key' }, ...actions.map(action => html('span', {},
    svg('svg', { viewBox: '-6 -6 12 12' }, ...actionBadge(action)), action)));
}

/**
 * @param {RobiLegend} legend
 * @param {Player} player
 */
function situationsPanel({ actions, situations, states = 1 }, { text }) {
  const tableSize = text.length / (states > 1 ? 2 * states : 1);
  const memory = html('span', { class: 'memory' });
  let [chosen, redraw] = [-1, () => {}];
  const names = Array.from({ length: states }, (_, state) => `state ${state}`);
  const choice = menu('table', ['current state', ...names], 0, index => {
    chosen = index - 1;
    redraw();
  });
  const halves = html('div', { class: 'halves' });
  const element = html('div', {}, states > 1 && html('header', {}, memory, choice), halves,
    actionKey(actions),
    note('Each picture is what Robi sees, with the action that its genome answers. The current ' +
      'situation is lit; those that this game never meets are faint.',
    states > 1 && ' The digit is the next state.'));

  const after = (/** @type {number} */ gene) => text[states * tableSize + gene];

  /** @param {number} state */
  function table(state) {
    return ['On an empty cell', 'On litter'].map((title, here) => html('div', {},
      html('h3', {}, title), html('div', { class: 'tiles' }, ...situations
        .filter(situation => situation.here === here).map(situation => {
          const gene = state * tableSize + situation.gene;
          return situationTile({ ...situation, gene }, actions[Number(text[gene])], after(gene));
        }))));
  }

  /** @param {Moment} moment */
  function show({ recording, step, cells }) {
    const met = new Set(recording.frames.map(frame => frame[3]));
    const deciding = Number(recording.frames[step][3]);
    const state = Math.floor(deciding / tableSize);
    const shown = chosen < 0 ? state : chosen;
    redraw = () => show({ recording, step, cells });
    refill(halves, shown, () => table(shown));
    memory.textContent = `In state ${state}; next comes ${after(deciding)}.`;
    for (const tile of halves.querySelectorAll('.tile')) {
      const gene = Number(tile.getAttribute('data-gene'));
      tile.classList.toggle('unmet', !met.has(gene));
      tile.classList.toggle('lit', gene === deciding);
    }
  }
  return { element, show };
}

/**
 * @param {RobiLegend} legend
 * @returns {Art}
 */
export function robiArt(legend) {
  return {
    food: can,
    token: robot,
    scale: () => 1,
    panel: player => situationsPanel(legend, player),
  };
}
