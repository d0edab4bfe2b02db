// Where a run stands: its result, whether it is done, and how far it has come.
import { card, copyable, disclosure, facts, html, note, warning } from 'dom.js';
import { rankingRule } from 'groups.js';
import { brief, counted, duration, percent, rounded, whole } from 'numbers.js';
import { verdict } from 'scores.js';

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
  return html('p', { class: 'trend' },
    html('b', {}, improving ? 'Still improving.' : 'Levelled off.'),
    ` The last record came in generation ${whole(when)}${ago}. `,
    Boolean(gain) && `The last quarter of the run bettered the ${measure} by ${rounded(gain, 2)}` +
      `${improving ? '' : ', which luck or round-off can explain'}.`);
}

/**
 * The constraints of the evaluation that broke them least, if none kept them.
 * @param {Run} run
 */
function nearestMiss({ evaluations, constraints = [] }) {
  const row = evaluations && evaluations.rows.find(({ id }) => id === evaluations.best);
  if (!evaluations || !row || !row.infeasible) return [];
  const aims = evaluations.outputs.filter(({ name, sense }) => sense || constraints.includes(name));
  return [html('h3', {}, `The nearest miss: evaluation ${row.id}`),
    html('div', { class: 'miss' },
      facts(aims.map(({ name }, i) => [name, rounded(row.outputs[i])])))];
}

/**
 * @param {Run} run
 * @returns {[title: string, ...result: Child[]]}
 */
function outcome(run) {
  const { best, front, no_champion: lack, objectives = [], constraints = [], in_sweep: rank } = run;
  const rules = constraints.length > 0 &&
    note(`A feasible genome keeps ${constraints.join(', ')} at 0 or below.`);
  const misses = [rules, ...nearestMiss(run)];
  if (lack) return ['No champion', warning(`There is none, since ${lack}.`), ...misses];
  const aims = objectives.length > 0 && facts(objectives.map(({ name, sense }) => (
    [sense === 'min' ? 'minimised' : 'maximised', name])));
  if (front) {
    return [run.state === 'finished' ? 'A front' : 'The front so far',
      html('span', { class: 'headline' }, html('b', {}, whole(front.length)), ' ',
        html('small', {}, front.length === 1 ? 'genome' : 'genomes')), aims, rules,
      rank && facts([['hypervolume in the sweep', rounded(rank.hypervolume, 5)]]),
      rank && note(rankingRule(rank))];
  }
  if (best) return [best.provisional ? 'Leader so far' : 'Champion', ...verdict(best), aims, rules];
  return ['No result yet', note(run.generation < 0 ? 'There is no checkpoint yet.' :
    'No genome so far is feasible and has a finite score.'), aims, ...misses];
}

/** @param {Run} run */
export function standingCard(run) {
  const { missing, damaged, invalid_genomes: invalid } = run;
  const [title, ...result] = outcome(run);
  return card('standing', title, [], ...result, trendNote(run), ...ending(run),
    Boolean(damaged) && warning(`The newest ${damaged === 1 ? 'checkpoint is' :
      `${damaged} checkpoints are`} damaged. This is the run as it was before.`),
    missing && warning(`The checkpoints of generations ${missing} are gone or damaged.`),
    invalid > 0 && !run.evaluations && warning(`${counted(invalid, 'genome')} had a score that ` +
      'was not finite. Such a genome ranks last, and the curves leave it out.'),
    html('footer', {}, progressFacts(run)));
}
