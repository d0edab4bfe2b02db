// How AdaptIO looks, with what the player sees and how it scores each direction.
import { WALL, blob, drawCells } from 'board.js';
import { fill, html, note, svg } from 'dom.js';
import { extent, rounded } from 'numbers.js';
import { genomePicture, weightBars } from 'genome.js';

/** @type {Art['food']} */
function pellet(x, y, amount) {
  const r = 0.09 + 0.1 * amount;
  return `M${x + 0.5 - r} ${y + 0.5}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
}

/**
 * @param {AdaptioLegend} legend
 * @param {Moment} moment
 */
function fieldOfView({ sight }, { recording: { width, height, frames }, step, cells }) {
  const [actors, , , reasons] = frames[step];
  const [x, y] = actors[0];
  const [seen] = /** @type {AdaptioReasons} */ (reasons);
  const cellAt = (/** @type {number} */ column, /** @type {number} */ row) => (
    column >= 0 && row >= 0 && column < width && row < height ? cells[row * width + column] : WALL);
  const [, reach] = extent(sight.map(([dx]) => dx));
  const side = 2 * reach + 1;
  return svg('svg', { viewBox: `${-reach} ${-reach} ${side} ${side}`, role: 'img' },
    ...drawCells(sight.map(([dx, dy]) => [dx, dy, cellAt(x + dx, y + dy)]), pellet),
    ...[0, ...seen].map(seat => blob(seat, actors[seat][0] - x + 0.5, actors[seat][1] - y + 0.5)));
}

/**
 * @param {AdaptioLegend} legend
 * @param {Frame} frame
 */
function compass({ directions }, [, action, , reasons]) {
  const [, scores, barred = []] = /** @type {AdaptioReasons} */ (reasons);
  const [low, high] = extent(scores.filter((_, i) => !barred.includes(i)));
  return [...directions, { name: 'stay', x: 0, y: 0 }].map(({ name, x, y }, i) => {
    const isBarred = barred.includes(i);
    const score = isBarred ? null : scores[i];
    const strength = typeof score === 'number' ? (score - low) / (high - low || 1) : 0;
    return html('div', {
      class: isBarred ? 'barred' : name === action && 'lit',
      title: isBarred ? `${name}: barred` : name,
      style: `grid-area:${y + 2}/${x + 2};--strength:${strength}`,
    }, html('span', {}, '↖↑↗←•→↙↓↘'[3 * y + x + 4]),
    typeof score === 'number' && rounded(score, 3));
  });
}

/**
 * @param {World} world
 * @param {AdaptioLegend} legend
 * @param {Player} player
 */
function sensesPanel(world, legend, player) {
  const view = html('div', { class: 'view' });
  const heading = html('h3');
  const directions = html('div', { class: 'compass' });
  const element = html('div', {},
    html('div', { class: 'halves senses' },
      html('div', {}, html('h3', {}, 'Field of view'), view), html('div', {}, heading, directions)),
    player.values ? weightBars(world.genes || [], player.values) : genomePicture(player),
    note('The player sees no more of the board than this. Its next step is lit, and ' +
      'barred ones are hatched.'));

  /** @param {Moment} moment */
  function show(moment) {
    const { frames } = moment.recording;
    const [, scores] = /** @type {AdaptioReasons} */ (frames[0][3]);
    heading.textContent = scores.length ? 'Direction scores' : 'Next step';
    fill(view, fieldOfView(legend, moment));
    fill(directions, ...compass(legend, frames[moment.step]));
  }
  return { element, show };
}

/**
 * @param {World} world
 * @param {AdaptioLegend} legend
 * @returns {Art}
 */
export function adaptioArt(world, legend) {
  return {
    food: pellet,
    token: seat => blob(seat),
    scale: ([, , size]) => Math.min(0.9 + Math.sqrt(size) / 16, 2.6),
    panel: player => sensesPanel(world, legend, player),
  };
}
