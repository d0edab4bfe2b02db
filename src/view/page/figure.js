// A drawing that fills its width, has a tooltip, and can be saved as an SVG file.
import { button, fill, html, svg } from './dom.js';

const SAVED_STYLES = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-dasharray',
  'stroke-linecap', 'stroke-linejoin', 'font-family', 'font-size', 'font-weight', 'text-anchor',
  'dominant-baseline', 'paint-order'];

/**
 * The page's style sheet stays behind, so each element takes its looks along.
 * @param {SVGSVGElement} drawing
 */
function standalone(drawing) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const originals = drawing.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, i) => {
    const style = getComputedStyle(originals[i]);
    element.removeAttribute('style');
    for (const name of SAVED_STYLES) element.setAttribute(name, style.getPropertyValue(name));
  });
  copy.querySelectorAll('.cursor').forEach(cursor => cursor.remove());
  const paper = getComputedStyle(drawing).backgroundColor;
  copy.prepend(svg('rect', { width: '100%', height: '100%', fill: paper }));
  return new XMLSerializer().serializeToString(copy);
}

/**
 * @param {string} name
 * @param {(width: number) => { height: number, parts: Child[] }} draw
 */
export function createFigure(name, draw) {
  const drawing = svg('svg', { role: 'img', 'aria-label': name });
  const tooltip = html('div', { class: 'tooltip', role: 'status', hidden: true });
  const element = html('figure', {}, drawing, tooltip);
  let width = 0;

  function redraw() {
    width = element.clientWidth;
    if (!width) return;
    const { height, parts } = draw(width);
    drawing.setAttribute('viewBox', `0 0 ${width} ${height}`);
    drawing.setAttribute('width', String(width));
    drawing.setAttribute('height', String(height));
    fill(drawing, ...parts);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Child[]} lines
   */
  function tell(x, y, lines) {
    fill(tooltip, ...lines);
    tooltip.hidden = false;
    const room = tooltip.offsetWidth + 14;
    tooltip.style.left = `${Math.max(0, x + room > width ? x - room : x + 14)}px`;
    tooltip.style.top = `${y}px`;
  }

  const hush = () => { tooltip.hidden = true; };
  const save = button('Save SVG', () => html('a', {
    href: `data:image/svg+xml,${encodeURIComponent(standalone(drawing))}`,
    download: `${name.toLowerCase().replace(/ /g, '-')}.svg`,
  }).click(), { class: 'small', 'aria-label': `Save ${name} as SVG` });

  new ResizeObserver(() => requestAnimationFrame(() => {
    if (element.clientWidth !== width) redraw();
  })).observe(element);
  return { element, drawing, save, redraw, tell, hush };
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} kind its classes
 */
export function label(text, x, y, kind = '') {
  return svg('text', { x, y, class: kind }, text);
}

/**
 * The name of a y axis.
 * @param {string} text
 * @param {number} y
 */
export function uprightLabel(text, y) {
  return svg('text', { class: 'middle title', transform: `translate(9 ${y}) rotate(-90)` }, text);
}

/**
 * A little more than a label's width.
 * @param {string} text
 */
export function widthOf(text) {
  return text.length * 7.2;
}
