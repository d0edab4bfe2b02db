// The runs of one of a sweep's combinations, and two runs side by side.
import { needsLog } from 'axes.js';
import { createChart, createViewTools } from 'chart.js';
import { button, card, copyable, html, note, refill, slot, table } from 'dom.js';
import { curveLabel, measureName, rankedRuns, runsTitle } from 'groups.js';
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
  return [table(['', ...SIDES], [
    ...names.map(name => [name, ...pair.map(({ group }) => readable(group.settings[name]))]),
    ['seed', ...pair.map(({ run }) => String(run.seed))],
    ['state', ...pair.map(({ run }) => run.state)],
    ['games played', ...pair.map(({ run }) => brief(run.training_games))],
    [measureName(sweep), ...pair.map(({ run }) => runScore(run))]]),
  !isLike ? note('Their worlds or lengths differ, so their scores do not compare.') :
    pair.every(({ run }) => run.mean !== null) && note('A minus B is ', scoreText(lead, error),
      error > 0 && ', where ± is the standard error of that difference', '. ',
      sweep.contests[a.group.contest].lowest_first && 'Lowest is best. ',
      'That compares two runs; it takes repeats to compare their settings.')];
}

function createComparison() {
  const body = html('div');
  const chart = createChart('Two runs', 200);
  let redraw = () => {};
  const tools = createViewTools(() => redraw());
  const element = card('comparison wide', 'Two runs side by side', [...tools.buttons, chart.save],
    html('div', { class: 'pair' }, body, chart.element));

  /**
   * @param {Sweep} sweep
   * @param {Entrant[]} pair
   */
  function update(sweep, pair) {
    redraw = () => update(sweep, pair);
    element.hidden = pair.length < 2;
    if (element.hidden) return;
    refill(body, pair, () => differences(sweep, pair));
    const series = pair.map(({ run }, i) => ({
      name: SIDES[i],
      colour: `var(--c${i})`,
      points: (run.curve || []).flatMap((y, place) => (
        y === null ? [] : [/** @type {Point} */ ([sweep.games[place], y])])),
    }));
    const logY = needsLog(pair.flatMap(({ run }) => run.curve || []));
    const view = tools.view({ logX: true, logY });
    chart.show({ view, xLabel: 'games played', yLabel: curveLabel(sweep), series });
  }
  return { element, update };
}

/**
 * A run that is being extended is in two combinations, with a score for each length.
 * @param {Entrant} entrant
 */
function idOf({ group, run }) {
  return JSON.stringify([group.settings, run.run]);
}

/**
 * Until the user chooses, the best runs of the first two combinations.
 * @param {Sweep} sweep
 * @param {string[]} chosen ids
 * @returns {Entrant[]}
 */
function pairOf(sweep, chosen) {
  const all = sweep.groups.flatMap(group => (group.runs || []).map(run => ({ group, run })));
  const [first, second] = [0, 1].map(i => rankedRuns(sweep, sweep.groups[i]));
  const usual = [first[0], second[0], ...first, ...all.slice(0, 2).map(({ run }) => run)];
  return [...new Set(usual.filter(Boolean))].slice(0, 2)
    .flatMap((run, i) => (chosen[i] && all.find(one => idOf(one) === chosen[i])) ||
      all.filter(one => one.run === run));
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
  const place = slot();
  const comparison = createComparison();
  const chosen = ['', ''];
  let groupId = '';

  /**
   * @param {Entrant} entrant
   * @param {Entrant[]} pair
   */
  function row(entrant, pair) {
    const { run } = entrant;
    const sides = SIDES.map((side, i) => button(side, () => {
      chosen[i] = idOf(entrant);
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
    return card('runs wide', runsTitle(sweep, group), [],
      settingFacts(group.settings),
      group.runs ? table(
        ['seed', measureName(sweep), 'compare', 'state', 'generation', 'run'],
        group.runs.map(run => row({ group, run }, pair))) :
        note('Too many to list: export the summary.'),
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
    refill(place, [group, pair.map(idOf)], () => [group && draw(group, pair)]);
    comparison.update(sweep, pair);
  }

  /** @param {Group} group */
  function show(group) {
    groupId = group.name;
    update(sweep);
    place.children[0].scrollIntoView({ block: 'nearest' });
  }
  return { elements: [place, comparison.element], update, show };
}
