// A score in large type, and others beside it.
import { facts, html, note, warning } from 'dom.js';
import { counted, estimate, extent, rounded } from 'numbers.js';

const NOT_MEASURES = ['mean', 'stderr', 'games', 'generation', 'finals_games', 'failed_games',
  'same_in'];
const MOST_MEASURES = 16;

/**
 * @param {Measure} mean
 * @param {Measure} error
 * @param {string} kind its class
 * @param {number} [digits] for a mean without an error
 */
export function scoreText(mean, error, kind = '', digits) {
  const { value, margin } = estimate(mean, error, digits);
  return html('span', { class: `score ${kind}${value.length > 8 ? ' long' : ''}` },
    html('b', {}, value), margin && ' ', html('small', {}, margin));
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

/** @param {Score} score */
export function measureFacts(score) {
  const own = Object.entries(score)
    .filter(([name, value]) => typeof value === 'number' && !NOT_MEASURES.includes(name));
  const all = score.measures ? Object.entries(score.measures) : own;
  return facts(all.slice(0, MOST_MEASURES).map(([name, value]) => [name, rounded(value)]));
}

/** @param {Score} score */
function evidence({ stderr, games = 0, failed_games: failed = 0, same_in: same = 0 }) {
  const fresh = counted(games - failed, 'fresh game');
  if (stderr) return `True score: the mean of ${fresh}, ± one standard error.`;
  const own = counted(games - failed, 'game');
  if (same > games) {
    return `True score, from ${own}. The run's repeats were the same in ${same} games.`;
  }
  return stderr === 0 && games - failed > 1 ? `True score: the same in ${own}.` :
    `True score, from ${own}.`;
}

/**
 * A champion with its baselines, or a leader that has not been measured yet.
 * @param {Score} best
 * @param {string} [noise] whether slow games have shown any
 */
export function verdict(best, noise) {
  const headline = scoreText(best.mean, best.stderr, 'headline');
  if (best.provisional) {
    return [headline, note(noise === 'no' ? 'Its score in training. No noise has been seen.' :
      'Its fitness in training, which flatters it. The champion is chosen and measured on fresh ' +
      'games when the run ends.')];
  }
  const baselines = Object.entries(best.baselines || {});
  return [
    headline,
    note(evidence(best)),
    Boolean(best.failed_games) &&
      warning(`${best.failed_games} more failed, which the score leaves out.`),
    best.broken && warning(`On those games it breaks ${best.broken.join(', ')}.`),
    baselines.length > 0 && scoreBars([['champion', best], ...baselines]),
    measureFacts(best),
  ];
}
