// Saving a drawing as an SVG file, with its legend.
import { html, svg } from 'dom.js';

const SAVED_STYLES = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-dasharray',
  'font-family', 'font-size', 'font-weight', 'stroke-linecap'];
const SWATCHES = { line: ['M0 0h22', 3], dot: ['M11 0h0', 10], cross: ['M7 -4l8 8m0 -8l-8 8', 2] };

/** @param {Key} key */
export function swatch({ colour, dash, shape = 'line' }) {
  const [d, width] = SWATCHES[shape];
  return svg('path', { d, stroke: colour, 'stroke-width': width, 'stroke-dasharray': dash,
    'stroke-linecap': shape === 'dot' && 'round' });
}

/**
 * The page's style sheet stays behind, so each element takes its looks along.
 * @param {SVGSVGElement} plot
 * @param {Key[]} keys
 */
function standalone(plot, keys) {
  const file = /** @type {SVGSVGElement} */ (plot.cloneNode(true));
  const { width, height } = plot.viewBox.baseVal;
  const taller = height + 18 * keys.length;
  file.querySelectorAll('style').forEach(style => style.remove());
  file.prepend(svg('rect', { width, height: taller, fill: 'var(--card)' }));
  file.append(...keys.map((key, i) => svg('g',
    { transform: `translate(20 ${height + 18 * i + 6})` },
    swatch(key), svg('text', { x: 28, dy: '0.32em', 'text-anchor': 'start' }, key.name))));
  file.setAttribute('height', String(taller));
  file.setAttribute('viewBox', `0 0 ${width} ${taller}`);
  plot.after(file);
  for (const element of file.querySelectorAll('*')) {
    const style = getComputedStyle(element);
    for (const name of SAVED_STYLES) element.setAttribute(name, style.getPropertyValue(name));
  }
  file.remove();
  return new XMLSerializer().serializeToString(file);
}

/**
 * @param {string} name
 * @param {SVGSVGElement} plot
 * @param {Key[]} keys
 */
export function saveAs(name, plot, keys = []) {
  const shown = keys.filter(key => !key.isHidden);
  html('a', {
    href: `data:image/svg+xml,${encodeURIComponent(standalone(plot, shown))}`,
    download: `${name.toLowerCase().replace(/\W+/g, '-')}.svg`,
  }).click();
}
