// Plays a recording: the board, the score, and the controls for time.
import { createBoard, seatTint } from 'board.js';
import { button, fill, html, menu, svg } from 'dom.js';
import { rounded, whole } from 'numbers.js';
import { genomeText } from 'genome.js';

const SPEEDS = [2, 5, 10, 20, 50, 100];
const ICONS = {
  play: 'M5 2.5L14 8L5 13.5z',
  pause: 'M4 3h3v10H4zM9 3h3v10H9z',
  back: 'M13 3L6 8L13 13zM3 3h2v10H3z',
  forward: 'M3 3L10 8L3 13zM11 3h2v10h-2z',
};

/** @param {keyof ICONS} name */
function icon(name) {
  return svg('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: ICONS[name] }));
}

/**
 * @param {Recording} recording
 * @param {number} step
 * @returns {Moment}
 */
function momentAt(recording, step) {
  const cells = Array.from(recording.cells, Number);
  for (const [, , changes] of recording.frames.slice(0, step + 1)) {
    for (let i = 0; i < changes.length; i += 2) cells[changes[i]] = changes[i + 1];
  }
  return { recording, step, cells };
}

/**
 * Whatever may change its height goes below the board, so that the board keeps still.
 * @param {Moment} moment
 */
function scoreboard({ recording: { frames, steps, rivals, final_score: final }, step }) {
  const [actors, action] = frames[step];
  const isCut = action !== null && step === frames.length - 1;
  const entry = (/** @type {string} */ name, /** @type {string} */ value) => (
    html('span', { class: name }, `${name} `, html('b', {}, value)));
  const above = [entry('score', rounded(actors[0][2], 7)),
    entry('step', `${whole(step)} / ${whole(steps)}`),
    entry('next', isCut ? 'not recorded' : action === null ? 'game over' : action || '–')];
  const below = [
    isCut && html('p', { class: 'warning final' }, 'The recording ends here. The game went on, ' +
      'and its final score was ', html('b', {}, rounded(final, 7)), '.'),
    rivals.length > 0 && html('div', { class: 'key' }, ...actors.map(([, , size, alive], seat) => (
      html('span', { class: !alive && 'out' }, html('i', { style: seatTint(seat) }),
        seat ? rivals[seat - 1] : 'player', html('b', {}, rounded(size, 7)))))),
  ];
  return { above, below };
}

/**
 * Calls `advance` with the number of steps that are due, while it runs.
 * @param {(steps: number) => void} advance
 */
function createClock(advance) {
  let due = 0;
  const clock = { speed: 10, request: 0, start, stop };
  /** @param {number} now */
  function tick(now) {
    clock.request = requestAnimationFrame(tick);
    if (now < due) return;
    const interval = 1000 / clock.speed;
    due = Math.max(due, now - 100); // a hidden tab does not catch up
    const steps = 1 + Math.floor((now - due) / interval);
    due += steps * interval;
    advance(steps);
  }
  function stop() {
    cancelAnimationFrame(clock.request);
    clock.request = 0;
  }
  function start() {
    stop();
    due = performance.now();
    clock.request = requestAnimationFrame(tick);
  }
  return clock;
}

/**
 * One player's game, beside its genome.
 * @param {Art} art
 * @param {Player} player
 * @param {Recording} recording
 */
export function createStage(art, player, recording) {
  const [board, panel] = [createBoard(recording, art), art.panel(player)];
  const [readout, remarks] = [html('div', { class: 'readout' }), html('div')];
  const last = recording.frames.length - 1;
  const element = html('div', { class: 'split' },
    html('div', { class: 'screen' }, html('h3', {}, player.label), readout, board.element, remarks),
    html('div', { class: 'side', 'data-player': player.label }, panel.element, genomeText(player)));

  /** @param {number} step */
  function show(step) {
    const moment = momentAt(recording, Math.min(step, last));
    board.show(moment);
    panel.show(moment);
    const { above, below } = scoreboard(moment);
    fill(readout, ...above);
    fill(remarks, ...below);
  }
  return { element, last, show };
}

/** Shows one or two stages under one set of controls. */
export function createScreen() {
  /** @type {ReturnType<createStage>[]} */
  let stages = [];
  const floor = html('div');
  const scrubber = html('input', { type: 'range', min: 0, max: 0, 'aria-label': 'Step' });
  const clock = createClock(steps => go(scrubber.valueAsNumber + steps));
  const play = button('', () => setPlaying(!clock.request), { class: 'primary round' });
  const isAtEnd = () => scrubber.value === scrubber.max;

  /** @param {number} step */
  function go(step) {
    scrubber.valueAsNumber = step;
    floor.style.setProperty('--glide', `${clock.request ? Math.min(1 / clock.speed, 0.2) : 0}s`);
    for (const stage of stages) stage.show(scrubber.valueAsNumber);
    if (isAtEnd()) setPlaying(false);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    if (playing && isAtEnd()) go(0);
    if (playing) clock.start();
    else clock.stop();
    fill(play, icon(playing ? 'pause' : 'play'));
    play.setAttribute('aria-label', playing ? 'Pause' : 'Play');
  }

  /** @param {number} steps */
  function nudge(steps) {
    setPlaying(false);
    go(scrubber.valueAsNumber + steps);
  }

  /** @param {typeof stages} next */
  function load(next) {
    stages = next;
    floor.className = stages.length > 1 ? 'pair' : 'alone';
    fill(floor, ...stages.map(stage => stage.element));
    scrubber.max = String(Math.max(...stages.map(stage => stage.last)));
    go(0);
  }

  setPlaying(false);
  scrubber.addEventListener('input', () => nudge(0));
  const controls = html('div', { class: 'controls' }, play,
    button(icon('back'), () => nudge(-1), { class: 'round', 'aria-label': 'Step back' }),
    button(icon('forward'), () => nudge(1), { class: 'round', 'aria-label': 'Step forward' }),
    scrubber,
    menu('steps/s', SPEEDS.map(String), SPEEDS.indexOf(clock.speed), index => {
      clock.speed = SPEEDS[index];
    }));
  const isInUse = () => Boolean(clock.request) || scrubber.valueAsNumber > 0;
  return { element: html('div', { class: 'screen' }, controls, floor), load, isInUse };
}
