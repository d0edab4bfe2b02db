// A drawing by Observable Plot that fills its width and can be saved as an SVG file. The pointer,
// a finger or the arrow keys move a cursor over its stops.
import { button, fill, html, svg } from 'dom.js';
import { saveAs, swatch } from 'save.js';

const FONT_SIZE = 12;
const NARROW = 520;

/**
 * A little more than the width of the longest.
 * @param {string[]} labels
 */
export function widthOf(labels) {
  return 7.2 * (d3.max(labels, (/** @type {string} */ label) => label.length) || 0);
}

/**
 * Stays inside a figure of that width.
 * @param {Reading} reading
 * @param {number} share how far across the figure it points
 * @param {boolean} isHigh whether it points to the upper half
 * @param {number} width
 */
function tip({ x, y, lines }, share, isHigh, width) {
  const isCentred = width < NARROW && Math.abs(share - 0.5) < 1 / 6;
  const room = width * (width < NARROW ? 2 / 3 : 1 / 2) - 24;
  const each = (/** @type {(line: Line) => unknown} */ part) => (
    Object.fromEntries(lines.map((line, i) => [`line${i}`, part(line)])));
  return Plot.tip([{}], {
    x: [x],
    ...(y === undefined ? { frameAnchor: 'bottom' } : { y: [y] }),
    anchor: (isHigh ? 'top' : 'bottom') + (isCentred ? '' : share < 0.5 ? '-left' : '-right'),
    channels: each(({ name, colour }) => (
      { label: name, value: [colour || ''], scale: colour && 'color' })),
    format: { ...each(({ value }) => () => value), x: false, y: false },
    lineWidth: room / FONT_SIZE,
    lineHeight: 1.25,
  });
}

/**
 * It lies over the part of the plot that is in view, so that scrolling cannot cut it off.
 * @param {Drawing} drawing
 * @param {any} plot
 * @param {number} stop
 * @param {Element} picture which holds the plot, and may scroll
 * @returns {SVGElement}
 */
function drawCursor({ options, read }, plot, stop, picture) {
  const reading = read(stop);
  const [x, y] = ['x', 'y'].map(axis => ({ ...plot.scale(axis), axis: null }));
  const across = x.apply(reading.x) + (x.bandwidth || 0) / 2;
  const width = picture.clientWidth;
  if (Math.abs(across - picture.scrollLeft - width / 2) > width / 2) {
    picture.scrollLeft = across - width / 2;
  }
  x.range = x.range.map((/** @type {number} */ end) => end - picture.scrollLeft);
  const isHigh = reading.y !== undefined && y.apply(reading.y) < options.height / 2;
  return Plot.plot({ ...options, width, x, y, color: { type: 'identity' },
    marks: [reading.marks, tip(reading, (across - picture.scrollLeft) / width, isHigh, width)] });
}

/**
 * @param {HTMLElement} stage
 * @param {{ stop(): number, stops(): number, point(stop: number): void, choose(): void,
 *   follow(event: MouseEvent): void }} cursor
 */
function listen(stage, { stop, stops, point, choose, follow }) {
  stage.addEventListener('pointerdown', follow);
  stage.addEventListener('pointermove', follow);
  stage.addEventListener('click', choose);
  // A finger leaves as soon as it lifts, and would take the read-out along.
  stage.addEventListener('pointerleave', event => event.pointerType === 'mouse' && point(-1));
  stage.addEventListener('pointercancel', () => point(-1));
  stage.addEventListener('blur', () => point(-1));
  stage.addEventListener('keydown', event => {
    const [all, leap] = [stops(), Math.ceil(stops() / 20)];
    /** @type {Record<string, number>} */
    const moves = { ArrowRight: 1, ArrowLeft: -1, PageDown: leap, PageUp: -leap, End: all };
    const by = event.key === 'Home' ? -all : moves[event.key];
    if (event.key === 'Enter') choose();
    if (!by) return;
    event.preventDefault();
    point(Math.max(0, (stop() < 0 && by < 0 ? all : stop()) + by));
  });
}

/**
 * @param {string} name
 * @param {(width: number) => Drawing} draw
 */
export function createFigure(name, draw) {
  const legend = html('div', { class: 'key' });
  const picture = html('div', { class: 'picture' });
  const cursor = html('div', { class: 'cursor', role: 'status' });
  const stage = html('div', { class: 'stage', tabindex: 0, role: 'group', 'aria-label': name },
    picture, cursor);
  const element = html('figure', {}, legend, stage);
  /** @type {{ drawing: Drawing, plot: any } | undefined} */
  let shown;
  let width = 0;
  let stop = -1;

  /** @param {number} to -1 hides the cursor */
  function point(to) {
    if (!shown) return;
    stop = Math.min(to, shown.drawing.stops - 1);
    fill(cursor, stop >= 0 && drawCursor(shown.drawing, shown.plot, stop, picture));
  }

  function redraw() {
    width = element.clientWidth;
    if (!width) return;
    const drawing = draw(width);
    shown = { drawing, plot: Plot.plot({ ...drawing.options, color: { type: 'identity' } }) };
    picture.classList.toggle('scroll', drawing.options.width > width);
    picture.replaceChildren(shown.plot);
    fill(legend, ...(drawing.keys || []).map(key => (
      html('span', {}, svg('svg', { viewBox: '0 -3 22 6' }, swatch(key)), key.name))));
    point(stop);
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    if (!shown || !shown.drawing.stops) return;
    const { drawing, plot } = shown;
    const found = drawing.find(d3.pointer(event, plot), plot.scale('x'), plot.scale('y'));
    if (found !== stop) point(found);
  }

  const choose = () => shown && stop >= 0 && shown.drawing.choose && shown.drawing.choose(stop);
  const stops = () => (shown ? shown.drawing.stops : 0);
  listen(stage, { stop: () => stop, stops, point, choose, follow });
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (element.clientWidth !== width) redraw();
  })).observe(element);
  const save = button('Save SVG', () => shown && saveAs(name, shown.plot, shown.drawing.keys),
    { class: 'small', 'aria-label': `Save ${name} as SVG` });
  return { element, save, redraw };
}
