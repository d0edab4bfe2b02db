// A recording's board, seen from above.
import { html, svg } from 'dom.js';
import { genomePicture } from 'genome.js';

export const WALL = 9;
const TRAIL_STEPS = 24;
const SEAT_COLOURS = [0, 4, 1, 2, 3, 5, 6, 7, 8, 9];

/** @param {number} seat */
export function seatTint(seat) {
  return `--tint:var(--c${SEAT_COLOURS[seat % SEAT_COLOURS.length]})`;
}

/**
 * @param {number} seat
 * @param {number} cx
 * @param {number} cy
 */
export function blob(seat, cx = 0, cy = 0) {
  return svg('circle', { class: 'blob', style: seatTint(seat), cx, cy, r: 0.5 });
}

/**
 * @param {number} x
 * @param {number} y
 */
function square(x, y) {
  return `M${x} ${y}h1v1h-1z`;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} amount or WALL
 * @param {Art['food']} food
 * @returns {[wall: string, food: string]}
 */
function outlines(x, y, amount, food) {
  return amount === WALL ? [square(x, y), ''] : ['', amount ? food(x, y, amount) : ''];
}

/**
 * Floor, walls and food for some cells.
 * @param {[x: number, y: number, amount: number][]} cells
 * @param {Art['food']} food
 */
export function drawCells(cells, food) {
  const shapes = cells.map(cell => outlines(...cell, food));
  return [
    svg('path', { class: 'floor', d: cells.map(([x, y]) => square(x, y)).join('') }),
    svg('path', { class: 'wall', d: shapes.map(shape => shape[0]).join('') }),
    svg('path', { class: 'food', d: shapes.map(shape => shape[1]).join('') }),
  ];
}

/**
 * @param {Recording} recording
 * @param {Art} art
 */
export function createBoard(recording, art) {
  const { width, height, frames } = recording;
  const shapes = (/** @type {number[]} */ cells, /** @type {number} */ kind) => cells
    .map((amount, i) => outlines(i % width, Math.floor(i / width), amount, art.food)[kind])
    .join('');
  const lines = [...Array.from({ length: width }, (_, x) => `M${x} 0V${height}`),
    ...Array.from({ length: height }, (_, y) => `M0 ${y}H${width}`)];
  const food = svg('path', { class: 'food' });
  const trail = svg('polyline', { class: 'trail' });
  const tokens = frames[0][0].map((_, seat) => svg('g', { class: 'token' }, art.token(seat)));
  const element = html('div', { class: 'board' }, svg('svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'The board' },
    svg('rect', { class: 'floor', width, height }),
    Math.max(width, height) <= 64 && svg('path', { class: 'rule', d: lines.join('') }),
    svg('path', { class: 'wall', d: shapes(Array.from(recording.cells, Number), 0) }),
    trail, food, ...[...tokens].reverse()));

  /** @param {Moment} moment */
  function show({ step, cells }) {
    food.setAttribute('d', shapes(cells, 1));
    trail.setAttribute('points', frames.slice(Math.max(0, step - TRAIL_STEPS), step + 1)
      .map(([[[x, y]]]) => `${x + 0.5},${y + 0.5}`).join(' '));
    frames[step][0].forEach((actor, seat) => {
      const [x, y, , alive] = actor;
      tokens[seat].style.transform =
        `translate(${x + 0.5}px, ${y + 0.5}px) scale(${art.scale(actor)})`;
      tokens[seat].classList.toggle('out', !alive);
      tokens[seat].classList.toggle('on-food', cells[y * width + x] > 0);
    });
  }
  return { element, show };
}

/**
 * For a game that the page knows nothing about.
 * @param {World} world
 * @returns {Art}
 */
export function plainArt({ genes }) {
  return {
    food: (x, y, amount) => {
      const side = 0.2 + 0.16 * amount;
      return `M${x + 0.5 - side / 2} ${y + 0.5 - side / 2}h${side}v${side}h${-side}z`;
    },
    token: seat => blob(seat),
    scale: () => 0.85,
    panel: player => ({ element: genomePicture(player, genes), show: () => {} }),
  };
}
