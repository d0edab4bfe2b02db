// A score in large type, and others beside it.
import { facts, html, note } from 'dom.js';
import { estimate, extent, rounded, whole } from 'numbers.js';

const NOT_MEASURES = ['mean', 'stderr', 'games', 'generation', 'finals_games'];

/**
 * @param {Measure} mean
 * @param {Measure} error
 * @param {string} kind its class
 */
export function scoreText(mean, error, kind = '') {
  const { value, margin } = estimate(mean, error);
  return html('span', { class: `score ${kind}${value.length > 8 ? ' long' : ''}` },
    html('b', {}, value), ' ', html('small', {}, margin));
}

/**
 * Bars from zero; the first is in the player's colour.
 * @param {[string, Score][]} scores
 */
export function scoreBars(scores) {
  const [low, high] = extent([0, ...scores.map(([, score]) => score.mean)]);
  const percent = (/** @type {number} */ value) => 100 * value / (high - low || 1);
  return html('div', { class: 'bars' }, ...scores.map(([name, { mean, stderr }]) => {
    const style = `margin-left:${percent(Math.min(mean || 0, 0) - low)}%;` +
      `width:${percent(Math.abs(mean || 0))}%`;
    return html('div', {}, html('span', {}, name), scoreText(mean, stderr),
      html('div', { class: 'track' }, html('div', { style })));
  }));
}

/**
 * A champion with its baselines, or a leader that has not been measured yet.
 * @param {Score} best
 */
export function verdict(best) {
  const headline = scoreText(best.mean, best.stderr, 'headline');
  if (best.provisional) {
    return [headline, note('Its fitness in training, which flatters it. The champion is chosen ' +
      'and measured on fresh games when the run ends.')];
  }
  const games = `${whole(best.games || 0)} fresh game${best.games === 1 ? '' : 's'}`;
  const baselines = Object.entries(best.baselines || {});
  const measures = Object.entries(best)
    .filter(([name, value]) => typeof value === 'number' && !NOT_MEASURES.includes(name));
  return [
    headline,
    note(best.stderr ? `True score: the mean of ${games}, ± one standard error.` :
      `True score, from ${games}${best.stderr === 0 ? ' that all gave the same' : ''}.`),
    baselines.length > 0 && scoreBars([['champion', best], ...baselines]),
    measures.length > 0 && facts(measures.map(([name, value]) => [name, rounded(value, 3)])),
  ];
}
