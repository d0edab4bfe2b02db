// What a sweep has shown, and what it has not.
import { capitalised, card, facts, html, note, warning } from 'dom.js';
import {
  contestName, groupName, measureName, rankedRuns, rankingRule, rivalsOf, scoreDigits,
} from 'groups.js';
import { brief, counted, duration, readable, whole } from 'numbers.js';
import { scoreBars, scoreText } from 'scores.js';

const MOST_NAMED = 6;

/**
 * @param {Sweep} sweep
 * @param {Group} best
 */
function proof(sweep, best) {
  const rivals = rivalsOf(sweep, best);
  const untested = rivals.filter(group => group.tied_with_best && group.p_value === null);
  const tied = rivals.filter(group => group.tied_with_best && group.p_value !== null);
  const dropped = rivals.filter(group => group.dropped);
  const unscored = rivals.filter(group => group.tied_with_best === null && !group.dropped);
  const more = sweep.contests[best.contest].more_repeats;
  const doubts = [
    tied.length && `it is tied with ${tied.length} of ${counted(rivals.length, 'rival')}`,
    untested.length &&
      `it is untested against ${counted(untested.length, 'rival')}, which takes 2 repeats of each`,
    dropped.length && `the race dropped ${dropped.length} without a test`,
    unscored.length && `there is no score for ${unscored.length}`].filter(Boolean);
  if (!doubts.length) return rivals.length ? 'Proven better than each of its rivals.' : null;
  return `Not proven: ${doubts.join('; ')}.` +
    (more ? ` About ${counted(more, 'more repeat')} of each would settle it.` : '');
}

/**
 * @param {Sweep} sweep
 * @param {Group} best
 */
function winner(sweep, best) {
  const [run] = rankedRuns(sweep, best);
  const baselines = Object.entries((sweep.winner && sweep.winner.baselines) || {});
  return [
    scoreText(best.mean, best.interval, 'headline', scoreDigits(sweep)),
    note(best.repeats_done > 1 ?
      `The mean ${measureName(sweep)} of ${best.repeats_done} repeats, ± its 95% interval.` :
      `The ${measureName(sweep)} of one run. Repeats would show how much of it is luck.`),
    note(rankingRule(sweep.contests[best.contest])),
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
  sweep.advice && note(`${capitalised(sweep.advice)}.`),
  ...bests.slice(0, MOST_NAMED).map(best => html('div', { class: 'contest' },
    html('h3', {}, rivalsOf(sweep, best).length ? contestName(sweep.contests[best.contest]) :
      groupName(sweep, best)),
    scoreText(best.mean, best.interval),
    note(rankingRule(sweep.contests[best.contest])),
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
  if (sweep.failed_games) progress.push(['games failed', whole(sweep.failed_games)]);
  if (sweep.seconds_left) progress.push(['time left', `about ${duration(sweep.seconds_left)}`]);
  return card('standing', isOne ? title : 'Side by side', [], ...result,
    ...damaged.slice(0, MOST_NAMED)
      .map(({ run, problem }) => warning(`${run} is damaged: ${problem}`)),
    damaged.length > MOST_NAMED && warning(`In all, ${whole(damaged.length)} are damaged.`),
    sweep.state === 'stopped' && html('p', { class: 'ending' },
      'The sweep stopped before its end. To go on, repeat the command that began it.'),
    html('footer', {}, facts(progress)));
}
