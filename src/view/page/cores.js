// How busy the cores were, and which game ran where.
import { countAxis, frame } from 'axes.js';
import { createChart } from 'chart.js';
import { card, html, note } from 'dom.js';
import { FAILED } from 'evaluations.js';
import { createFigure } from 'figure.js';
import { counted, duration, extent, percent } from 'numbers.js';

const GAMES_IN_A_SLOT = 60;

/** @type {Record<string, Key>} */
const LOOKS = {
  search: { name: 'search', colour: 'var(--c0)' },
  check: { name: 'check', colour: 'var(--c1)' },
  final: { name: 'final', colour: 'var(--c2)' },
  failed: { ...FAILED, shape: 'line' },
};

/**
 * @param {number} seconds the longest time on an axis
 * @returns {[name: string, seconds: number]}
 */
function unitFor(seconds) {
  return seconds > 7200 ? ['hours', 3600] : seconds > 180 ? ['minutes', 60] : ['seconds', 1];
}

/**
 * The newest games, as far back as none is left out and they can be told apart.
 * @param {Evaluations} evaluations
 */
function newestGames({ rows, slots }) {
  const last = rows[rows.length - 1].id;
  return rows.filter((row, i) => last - row.id === rows.length - 1 - i && row.purpose !== 'reused')
    .slice(-GAMES_IN_A_SLOT * slots);
}

/**
 * @param {Evaluations} evaluations
 * @param {number} width
 * @returns {Drawing}
 */
function drawTimeline(evaluations, width) {
  const games = newestGames(evaluations);
  const [unit, length] = unitFor(extent(games.map(row => row.at))[1]);
  const bars = games.map(row => ({
    row, x1: row.at / length, x2: (row.at + row.seconds) / length,
    y1: row.slot - 0.42, y2: row.slot + 0.42,
    key: LOOKS[row.status === 'ok' ? row.purpose : 'failed'],
  }));
  /** @typedef {typeof bars[0]} Bar */
  const place = { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2' };
  const domain = extent(bars.flatMap(({ x1, x2 }) => [x1, x2]));
  const x = { type: 'linear', domain, ticks: d3.ticks(...domain, width / 130), label: unit };
  const { slots } = evaluations;
  const y = { ...countAxis([0, slots - 1], 'slot', 440, false), domain: [slots - 0.5, -0.5] };
  const layout = frame(x, y, width, d3.median([120, 10 * slots, 400]));
  return {
    options: { ...layout, y: { ...layout.y, grid: false },
      marks: [Plot.rect(bars, { ...place, className: 'games', stroke: 'var(--card)',
        strokeWidth: 0.4, fill: (/** @type {Bar} */ { key }) => key.colour })] },
    keys: Object.values(LOOKS).filter(key => bars.some(bar => bar.key === key)),
    stops: bars.length,
    find: ([px, py], xScale, yScale) => d3.minIndex(bars, (/** @type {Bar} */ bar) => Math.hypot(
      Math.max(0, xScale.apply(bar.x1) - px, px - xScale.apply(bar.x2)),
      yScale.apply(bar.row.slot) - py)),
    read: stop => {
      const { id, slot, host, seconds, status, reason = '' } = bars[stop].row;
      const lines = Object.entries({ id, slot, host, took: duration(seconds), [status]: reason });
      return { x: bars[stop].x1, lines: lines.map(([name, value]) => ({ name, value: `${value}` })),
        marks: [Plot.rect([bars[stop]], { ...place, stroke: 'var(--ink)', strokeWidth: 2 })] };
    },
  };
}

/** @param {RecordedRun} run */
export function createCores(run) {
  const chart = createChart('Games in progress', 140);
  const timeline = createFigure('Timeline', width => drawTimeline(run.evaluations, width));
  const explanation = note();
  const part = (/** @type {string} */ title, /** @type {Omit<typeof chart, 'show'>} */ figure) => (
    html('div', {}, html('header', {}, html('h3', {}, title), figure.save), figure.element));
  const element = card('cores wide', 'The cores', [], html('div', { class: 'pair' },
    part('Over the whole run', chart), part('The newest games, by slot', timeline)), explanation);

  /** @param {RecordedRun} next */
  function update(next) {
    run = next;
    const { load, slots } = run.evaluations;
    element.hidden = !load.length;
    if (element.hidden) return;
    const [unit, length] = unitFor(load[load.length - 1][0]);
    chart.show({
      view: {}, xLabel: unit, yLabel: 'games in progress',
      levels: [{ name: counted(slots, 'slot'), y: slots }, { name: '', y: 0 }],
      series: [{ name: 'games in progress', colour: 'var(--c0)',
        points: load.map(([seconds, games]) => [seconds / length, games]) }],
    });
    timeline.redraw();
    const busy = typeof run.busy === 'number' && percent(run.busy);
    explanation.textContent = (busy ? `The workers spent ${busy} of their time in games. ` : '') +
      'Long pauses, as between two jobs, are left out.';
  }
  return { element, update };
}
