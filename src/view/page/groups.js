// How a sweep's combinations and runs are named, and what is said of each.
import { digitsApart, readable, rounded } from 'numbers.js';

/** @param {[name: string, value: string | undefined][]} settings */
function phrase(settings) {
  return settings.map(([name, value]) => `${name} ${readable(value)}`).join(', ');
}

/**
 * @param {Sweep} sweep
 * @param {Group} group
 */
export function groupName({ varying }, { settings }) {
  return phrase(varying.filter(name => name in settings).map(name => [name, settings[name]])) ||
    'all runs';
}

/**
 * @param {Sweep} sweep
 * @param {Group} group
 */
export function shortName({ varying }, { settings }) {
  return varying.map(name => readable(settings[name])).join(', ') || 'all runs';
}

/**
 * @param {Sweep} sweep
 * @param {Group} group
 */
export function runsTitle(sweep, group) {
  return sweep.varying.length ? `Runs of ${groupName(sweep, group)}` : 'Runs';
}

/** @param {Contest} contest */
export function contestName({ settings }) {
  return phrase(Object.entries(settings));
}

/** @param {Sweep} sweep */
export function measureName({ contests }) {
  return contests.some(({ measure }) => measure === 'hypervolume') ? 'hypervolume' : 'true score';
}

/** @param {Sweep} sweep */
export function curveLabel(sweep) {
  const { objective = 'fitness' } = sweep.shared;
  return measureName(sweep) === 'hypervolume' ? 'hypervolume' :
    `best ${objective.replace(/:m(in|ax)$/, '')} in training`;
}

/**
 * For scores that have no interval to go by.
 * @param {Sweep} sweep
 */
export function scoreDigits({ groups }) {
  return digitsApart(groups.map(group => group.mean), 5);
}

/**
 * What a reader must know to rank its scores.
 * @param {Partial<Contest>} contest
 */
export function rankingRule({ lowest_first: isLowestBest, reference }) {
  if (!reference) return isLowestBest ? 'Lowest is best.' : '';
  if (Object.values(reference).includes(null)) return 'Hypervolumes await a finished run.';
  const point = Object.entries(reference).map(([name, value]) => `${name} ${rounded(value)}`);
  return `All hypervolumes are measured from one reference point: ${point.join(', ')}.`;
}

/**
 * @param {Sweep} sweep
 * @param {Group} group
 */
export function rivalsOf({ groups }, group) {
  return groups.filter(other => other.contest === group.contest && other !== group);
}

/**
 * Where a combination stands. Alone in its world, it has no rank.
 * @param {Group} group
 */
export function standing({ best, tied_with_best: tied, dropped, p_value: p }) {
  if (dropped) return { sign: '✕', words: 'dropped' };
  if (tied === null) return { sign: '', words: '' };
  if (best) return { sign: '★', words: 'best' };
  if (tied && p === null) return { sign: '?', words: 'untested' };
  if (tied) return { sign: '≈', words: 'tied with the best' };
  return { sign: '', words: 'worse' };
}

/**
 * What it lacks, if anything.
 * @param {Group} group
 */
export function shortfall({ damaged, dropped, mean, repeats, repeats_done: done }) {
  if (damaged) return 'damaged';
  if (done && mean === null) return 'no champion';
  return done < repeats && !dropped ? `${done} of ${repeats}` : '';
}

/**
 * @param {Sweep} sweep
 * @param {Group | undefined} group
 * @returns {SweepRun[]} those with a score, the best first
 */
export function rankedRuns({ contests }, group) {
  if (!group || !group.runs) return [];
  const sign = contests[group.contest].lowest_first ? 1 : -1;
  return group.runs.filter(run => run.mean !== null)
    .sort((a, b) => sign * (Number(a.mean) - Number(b.mean)));
}
