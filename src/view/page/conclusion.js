// What a sweep has shown, and what it has not.
import { card, facts, html, note, warning } from 'dom.js';
import { contestName, groupName, measureName, rankedRuns, rivalsOf } from 'groups.js';
import { brief, readable, whole } from 'numbers.js';
import { scoreBars, scoreText } from 'scores.js';

const MOST_NAMED = 6;

/**
 * @param {Sweep} sweep
 * @param {Group} best
 */
function proof(sweep, best) {
  const rivals = rivalsOf(sweep, best);
  const tied = rivals.filter(group => group.tied_with_best);
  const dropped = rivals.filter(group => group.dropped);
  const unscored = rivals.filter(group => group.tied_with_best === null && !group.dropped);
  const more = sweep.contests[best.contest].more_repeats;
  const doubts = [
    tied.length && `it is tied with ${tied.length} of the other ${rivals.length}`,
    dropped.length && `the race dropped ${dropped.length} before testing them`,
    unscored.length && `${unscored.length} have no score`].filter(Boolean);
  if (!doubts.length) return rivals.length ? 'Proven better than each of its rivals.' : null;
  return `Not proven: ${doubts.join('; ')}.` +
    (more ? ` More repeats would settle the ties, about ${whole(more)} of each.` : '');
}

/**
 * @param {Sweep} sweep
 * @param {Group} best
 */
function winner(sweep, best) {
  const [run] = rankedRuns(sweep, best);
  const baselines = Object.entries((sweep.winner && sweep.winner.baselines) || {});
  return [
    scoreText(best.mean, best.interval, 'headline'),
    note(best.repeats_done > 1 ?
      `The mean ${measureName(sweep)} of ${best.repeats_done} repeats, ± its 95% interval.` :
      `The ${measureName(sweep)} of one run. Repeats would show how much of it is luck.`),
    facts(sweep.varying.map(name => [name, readable(best.settings[name])])),
    html('p', { class: 'proof' }, proof(sweep, best)),
    run && baselines.length > 0 && scoreBars([['its best run', run], ...baselines]),
  ];
}

/**
 * @param {Sweep} sweep
 * @param {Group[]} bests
 */
function worlds(sweep, bests) {
  return [note('These differ in their world or their length, so their scores are not ranked ' +
    'against each other.'),
  sweep.advice && note(`${sweep.advice.replace(/^./, first => first.toUpperCase())}.`),
  ...bests.slice(0, MOST_NAMED).map(best => html('div', { class: 'contest' },
    html('h3', {}, rivalsOf(sweep, best).length ? contestName(sweep.contests[best.contest]) :
      groupName(sweep, best)),
    scoreText(best.mean, best.interval),
    rivalsOf(sweep, best).length > 0 &&
      note(`With ${groupName(sweep, best)}. `, proof(sweep, best)))),
  bests.length > MOST_NAMED && note(`The table has the other ${bests.length - MOST_NAMED}.`)];
}

/** @param {Sweep} sweep */
export function conclusionCard(sweep) {
  // The first of each contest: one that has no rivals is not marked as best.
  const bests = sweep.groups.filter((group, i) => group.mean !== null && !group.dropped &&
    (!i || group.contest !== sweep.groups[i - 1].contest));
  const isOne = sweep.contests.length < 2;
  const { damaged, runs, runs_finished: finished, runs_dropped: dropped } = sweep;
  const result = !bests.length ? [note('No run has finished with a score yet.')] :
    isOne ? winner(sweep, bests[0]) : worlds(sweep, bests);
  const title = sweep.state === 'finished' ? 'Best combination' : 'Best combination so far';
  /** @type {[string, string][]} */
  const progress = [['runs finished', `${whole(finished)} of ${whole(runs)}`],
    ['games played', brief(sweep.training_games)]];
  if (dropped) progress.push(['runs dropped', whole(dropped)]);
  return card('standing', isOne ? title : 'Side by side', [], ...result,
    ...damaged.slice(0, MOST_NAMED)
      .map(({ run, problem }) => warning(`${run} is damaged: ${problem}`)),
    damaged.length > MOST_NAMED && warning(`So are ${whole(damaged.length - MOST_NAMED)} more.`),
    sweep.state === 'stopped' && html('p', { class: 'ending' },
      'The sweep stopped before its end. To go on, repeat the command that began it.'),
    html('footer', {}, facts(progress)));
}
