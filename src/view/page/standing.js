// Where a run stands: its result, whether it is done, and how far it has come.
import { card, copyable, disclosure, facts, html, note, warning } from 'dom.js';
import { rankingRule } from 'groups.js';
import { brief, counted, duration, percent, rounded, whole } from 'numbers.js';
import { verdict } from 'scores.js';

const MOST_BOUNDS_NAMED = 8;

/** @param {Run} run */
function progressFacts(run) {
  const { generation, last_generation: last, settings, seconds, games_so_far: games } = run;
  const isTimed = settings['evolve-for'] && run.state !== 'finished';
  const outOf = isTimed ? '' : ` of ${whole(last)}`;
  const failed = d3.sum(run.failures || [], (/** @type {Failure} */ { count }) => count);
  /** @type {[string, string][]} */
  const pairs = [
    ['generation', generation < 0 ? 'none yet' : whole(generation) + outOf],
    ['genomes × games', `${settings.population} × ${settings.games}`],
    ['games played', brief(run.training_games)]];
  if (run.evaluations) pairs.push(['evaluations', whole(run.evaluations.count)]);
  if (run.reused) pairs.push(['reused', whole(run.reused)]);
  if (failed) pairs.push(['failed', whole(failed)]);
  if (seconds) pairs.push(['time', duration(d3.sum(Object.values(seconds)))]);
  if (run.seconds_left && run.state !== 'finished') {
    pairs.push(['time left', `about ${duration(run.seconds_left)}`]);
  }
  if (typeof run.busy === 'number') pairs.push(['workers busy', percent(run.busy)]);
  if (games) pairs.push(['games of the next generation', games.map(whole).join(' of ')]);
  return facts(pairs);
}

/** @param {Run} run */
function whyItEnded({ state, settings, ended_by: end, stopped_by: stop, error, ...run }) {
  if (state === 'stopped') {
    if (error) return `It stopped on an error: ${error.replace(/\.$/, '')}.`;
    if (stop === 'max-time') return 'It stopped because its --max-time ran out.';
    return stop ? `It was stopped by the signal ${stop}, and saved its work.` :
      'It stopped without recording why, as when it is killed. Its log may tell.';
  }
  if (end === 'target') return `It ended when fresh games confirmed --target ${settings.target}.`;
  if (end === 'time') return 'It ended when its time to evolve was used up.';
  if (end === 'stop') return 'You stopped it.';
  if (end === 'workbench-time') return 'It was cut short by the time limit, --workbench-time.';
  if (end === 'patience') {
    return `It ended when --patience ${settings.patience} ran out without a record.`;
  }
  return run.generation < run.last_generation && !settings.budget ?
    'It ended early, by --target or --patience.' : 'It reached its last generation.';
}

/** @param {Run} run */
function ending(run) {
  if (run.state === 'running') return [];
  const isEarly = run.state === 'stopped' || run.generation < run.last_generation;
  const command = run.onward && copyable(run.onward);
  const words = `${whyItEnded(run)}${isEarly && command ? ' To go on:' : ''}`;
  return [html('p', { class: `ending${run.error ? ' warning' : ''}` }, words),
    command && (isEarly ? command : disclosure('To go on', command))];
}

/** @param {Run} run */
function trendNote({ trend, objectives = [] }) {
  if (!trend) return null;
  const { improving, late_gain: gain, games_since: since, record_generation: when } = trend;
  const measure = objectives.length > 1 ? 'hypervolume' : 'best';
  const ago = since ? `, ${brief(since)} game${since === 1 ? '' : 's'} before the newest` : '';
  const words = improving ? 'Still improving.' : 'Levelled off.';
  return html('p', { class: 'trend' },
    html('b', {}, improving === null ? 'Too early to tell if it improves.' : words),
    ` The last record came in generation ${whole(when)}${ago}. `,
    Boolean(gain) && `The last quarter of the run bettered the ${measure} by ${rounded(gain, 2)}` +
      `${improving ? '' : ', which luck or round-off can explain'}.`);
}

/** @param {Run} run */
function boundsNote({ on_bounds: sides = {}, widening }) {
  const genes = Object.entries(sides).map(([name, side]) => `${name} at its ${side}`);
  const more = genes.splice(MOST_BOUNDS_NAMED).length;
  if (more) genes.push(`and ${more} more`);
  return genes.length === 0 ? [] : [
    html('p', { class: 'bounds' }, html('b', {}, 'It lies on a bound:'), ` ${genes.join(', ')}.`,
      widening && ' If a bound can move, copy the genes to wider.json, widen it, and run:'),
    widening && copyable(widening)];
}

/**
 * The measures of the genome that broke the constraints least, if none kept them. Until the run
 * has named it, the record tells.
 * @param {Run} run
 * @returns {Record<string, Measure> | undefined}
 */
function nearestMeasures({ nearest_miss: miss, evaluations }) {
  if (miss || !evaluations) return miss && miss.measures;
  const row = evaluations.rows.find(({ id, infeasible }) => infeasible && id === evaluations.best);
  return row &&
    Object.fromEntries(evaluations.outputs.map(({ name }, i) => [name, row.outputs[i]]));
}

/** @param {Run} run */
function nearestMiss(run) {
  const { constraints = [], objectives = [] } = run;
  const measures = nearestMeasures(run);
  const names = [...constraints, ...objectives.map(({ name }) => name)];
  return measures && html('div', { class: 'miss' }, html('h3', {}, 'The nearest miss'),
    facts(names.filter(name => name in measures).map(name => [name, rounded(measures[name])])));
}

/** @param {Run} run */
function feasibilityRule({ constraints = [], equalities = {} }) {
  const limits = constraints.filter(name => !(name in equalities));
  const rules = [...limits.length ? [`${limits.join(', ')} at 0 or below`] : [],
    ...Object.entries(equalities).map(([name, room]) => `${name} within ${rounded(room)} of 0`)];
  return rules.length > 0 && note(`A feasible genome keeps ${rules.join(', and ')}.`);
}

/**
 * @param {Run} run
 * @returns {[title: string, ...result: Child[]]}
 */
function outcome(run) {
  const { best, front, no_champion: lack, objectives = [], in_sweep: rank } = run;
  const rules = feasibilityRule(run);
  if (lack) {
    return ['No champion', warning(`There is none, since ${lack}.`), rules, nearestMiss(run)];
  }
  const aims = objectives.length > 0 && facts(objectives.map(({ name, sense }) => (
    [sense === 'min' ? 'minimised' : 'maximised', name])));
  if (front) {
    return [run.state === 'finished' ? 'A front' : 'The front so far',
      html('span', { class: 'headline' }, html('b', {}, whole(front.length)), ' ',
        html('small', {}, front.length === 1 ? 'genome' : 'genomes')), aims, rules,
      rank && facts([['hypervolume in the sweep', rounded(rank.hypervolume, 5)]]),
      rank && note(rankingRule(rank))];
  }
  if (best) {
    return [best.provisional ? 'Leader so far' : 'Champion', ...verdict(best, run.noise), aims,
      rules];
  }
  return ['No result yet', note(run.generation < 0 ? 'There is no checkpoint yet.' :
    'No genome so far is feasible and has a finite score.'), aims, rules, nearestMiss(run)];
}

/** @param {Run} run */
export function standingCard(run) {
  const { missing, damaged, invalid_genomes: invalid } = run;
  const [title, ...result] = outcome(run);
  return card('standing', title, [], ...result, trendNote(run), ...boundsNote(run),
    ...ending(run),
    Boolean(damaged) && warning(`The newest ${damaged === 1 ? 'checkpoint is' :
      `${damaged} checkpoints are`} damaged. This is the run as it was before.`),
    missing && warning(`The checkpoints of generations ${missing} are gone or damaged.`),
    invalid > 0 && !run.evaluations && warning(`${counted(invalid, 'genome')} had a score that ` +
      'was not finite. Such a genome ranks last, and the curves leave it out.'),
    html('footer', {}, progressFacts(run)));
}
