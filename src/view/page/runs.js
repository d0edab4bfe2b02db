// The runs of one of a sweep's combinations, and two runs side by side.
import { createChart } from 'chart.js';
import { button, card, copyable, html, note, refill, table } from 'dom.js';
import { curveLabel, groupName, measureName, rankedRuns } from 'groups.js';
import { brief, readable, whole } from 'numbers.js';
import { scoreText } from 'scores.js';
import { address } from 'server.js';
import { settingFacts } from 'settings.js';

const SIDES = ['A', 'B'];

/** @typedef {{ group: Group, run: SweepRun }} Entrant */

/** @param {SweepRun} run */
function runScore({ mean, stderr }) {
  return mean === null ? '–' : scoreText(mean, stderr);
}

/**
 * @param {Sweep} sweep
 * @param {Entrant[]} pair
 */
function differences(sweep, pair) {
  const [a, b] = pair;
  const names = Object.keys({ ...a.group.settings, ...b.group.settings })
    .filter(name => a.group.settings[name] !== b.group.settings[name]);
  const lead = Number(a.run.mean) - Number(b.run.mean);
  const error = Math.hypot(a.run.stderr || 0, b.run.stderr || 0);
  const isLike = a.group.contest === b.group.contest;
  return [html('div', { class: 'scroll' }, table(['', ...SIDES], [
    ...names.map(name => [name, ...pair.map(({ group }) => readable(group.settings[name]))]),
    ['seed', ...pair.map(({ run }) => String(run.seed))],
    ['state', ...pair.map(({ run }) => run.state)],
    ['games played', ...pair.map(({ run }) => brief(run.training_games))],
    [measureName(sweep), ...pair.map(({ run }) => runScore(run))]])),
  !isLike ? note('Their worlds or lengths differ, so their scores do not compare.') :
    pair.every(({ run }) => run.mean !== null) && note('A minus B is ', scoreText(lead, error),
      ' (one standard error). That compares two champions; it takes repeats to compare their ' +
      'settings.')];
}

function createComparison() {
  const body = html('div');
  const chart = createChart('Two runs', 200);
  const element = card('comparison wide', 'Two runs side by side', [chart.save],
    html('div', { class: 'pair' }, body, chart.element));

  /**
   * @param {Sweep} sweep
   * @param {Entrant[]} pair
   */
  function update(sweep, pair) {
    element.hidden = pair.length < 2;
    if (element.hidden) return;
    refill(body, pair, () => differences(sweep, pair));
    const series = pair.map(({ run }, i) => ({
      name: SIDES[i],
      colour: `var(--c${i})`,
      points: (run.curve || []).flatMap((y, place) => (
        y === null ? [] : [/** @type {Point} */ ([sweep.games[place], y])])),
    }));
    const view = { logX: true };
    chart.show({ view, xLabel: 'games played', yLabel: curveLabel(sweep), series });
  }
  return { element, update };
}

/**
 * Until the user chooses, the best runs of the first two combinations.
 * @param {Sweep} sweep
 * @param {string[]} chosen names of runs
 * @returns {Entrant[]}
 */
function pairOf(sweep, chosen) {
  const all = sweep.groups.flatMap(group => (group.runs || []).map(run => ({ group, run })));
  const [first, second] = [0, 1].map(i => rankedRuns(sweep, sweep.groups[i]));
  const usual = [first[0], second[0], ...first, ...all.slice(0, 2).map(({ run }) => run)];
  return [...new Set(usual.filter(Boolean))].slice(0, 2)
    .flatMap((run, i) => all.filter(one => one.run.run === (chosen[i] || run.run)));
}

/** @param {string} name */
function shellWord(name) {
  return /^[\w.+=~-]+$/.test(name) ? name : `'${name.replace(/'/g, '\'\\\'\'')}'`;
}

/**
 * @param {Page} page
 * @param {Sweep} sweep
 */
export function createRuns({ served }, sweep) {
  const slot = html('div', { class: 'slot' });
  const comparison = createComparison();
  const chosen = ['', ''];
  let groupId = '';

  /**
   * @param {SweepRun} run
   * @param {Entrant[]} pair
   */
  function row(run, pair) {
    const sides = SIDES.map((side, i) => button(side, () => {
      chosen[i] = run.run;
      update(sweep);
    }, { class: 'small', 'aria-pressed': String(pair.length > i && pair[i].run === run) }));
    const isLinked = served && run.state !== 'waiting';
    return [String(run.seed), runScore(run), html('span', { class: 'tools' }, ...sides), run.state,
      run.generation < 0 ? '–' : whole(run.generation),
      isLinked ? html('a', { href: address('/', { run: run.run }) }, run.run) : run.run];
  }

  /**
   * @param {Group} group
   * @param {Entrant[]} pair
   */
  function draw(group, pair) {
    const [best] = [...rankedRuns(sweep, group), ...group.runs || []];
    return card('runs wide', `Runs of ${groupName(sweep, group)}`, [],
      settingFacts(group.settings),
      group.runs ? html('div', { class: 'scroll' }, table(
        ['seed', measureName(sweep), 'compare', 'state', 'generation', 'run'],
        group.runs.map(run => row(run, pair)))) : note('Too many to list: export the summary.'),
      group.runs && group.runs.some(run => run.stderr) &&
        note('For a single run, ± is the standard error of its champion\'s score.'),
      best && !served && html('h3', {}, 'For a run\'s own page, with its replays'),
      best && !served && copyable(`${sweep.report_command}/${shellWord(best.run)}`));
  }

  /** @param {Sweep} next */
  function update(next) {
    sweep = next;
    const group = sweep.groups.find(({ name }) => name === groupId) || sweep.groups[0];
    const pair = pairOf(sweep, chosen);
    refill(slot, [group, pair.map(({ run }) => run.run)], () => [group && draw(group, pair)]);
    comparison.update(sweep, pair);
  }

  /** @param {Group} group */
  function show(group) {
    groupId = group.name;
    update(sweep);
    slot.children[0].scrollIntoView({ block: 'nearest' });
  }
  return { elements: [slot, comparison.element], update, show };
}
