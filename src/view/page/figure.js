// A drawing by Observable Plot that fills its width and can be saved as an SVG file. The pointer,
// a finger or the arrow keys move a cursor over its stops.
import { button, fill, html, refill, svg } from 'dom.js';
import { saveAs, swatch } from 'save.js';

const LETTER_WIDTH = 7.2;

/**
 * A little more than the width of the longest.
 * @param {string[]} labels
 */
export function widthOf(labels) {
  return LETTER_WIDTH * (d3.max(labels, (/** @type {string} */ label) => label.length) || 0);
}

/**
 * Names differ at their start or their end, so a long one loses its middle.
 * @param {string} label
 * @param {number} room in pixels
 */
export function clipped(label, room) {
  const half = Math.max(1, Math.floor((room / LETTER_WIDTH - 1) / 2));
  return label.length > 2 * half + 1 ? `${label.slice(0, half)}…${label.slice(-half)}` : label;
}

/**
 * Marks the stop, and lists its values on whichever side has more room.
 * @param {Drawing} drawing
 * @param {any} plot
 * @param {number} stop
 * @returns {Element[]}
 */
function drawCursor({ options, read }, plot, stop) {
  const { x: at, lines, marks } = read(stop);
  const [x, y] = ['x', 'y'].map(axis => ({ ...plot.scale(axis), axis: null }));
  const across = x.apply(at) + (x.bandwidth || 0) / 2;
  const side = across < options.width / 2 ? 'right' : 'left';
  const style = `--room:${Math.max(across, options.width - across) - 14}px`;
  return [Plot.plot({ ...options, x, y, color: { type: 'identity' }, marks }),
    html('div', { class: `tip ${side}`, 'aria-label': 'tip', style },
      ...lines.map(({ name, value, colour }) => html('div', {},
        html('span', {}, colour && html('i', { style: `--tint:${colour}` }), name),
        html('b', {}, value))))];
}

/** @param {Key} key */
function legendEntry(key) {
  const { name, flip, isHidden } = key;
  const sample = svg('svg', { viewBox: '0 -5 22 10' }, swatch(key));
  return !flip ? html('span', {}, sample, name) : button(html('span', {}, sample, name), flip,
    { role: 'switch', 'aria-checked': String(!isHidden), title: 'Show or hide it' });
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
    fill(cursor, ...stop < 0 ? [] : drawCursor(shown.drawing, shown.plot, stop));
  }

  function redraw() {
    width = element.clientWidth;
    if (!width) return;
    const drawing = draw(width);
    shown = { drawing, plot: Plot.plot({ ...drawing.options, color: { type: 'identity' } }) };
    picture.replaceChildren(shown.plot);
    refill(legend, drawing.keys, () => (drawing.keys || []).map(legendEntry));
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
