// Making elements. Text only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.textContent = '';
  for (const child of children) if (child) element.append(child);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Child} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', action);
  return element;
}

/**
 * A button that stays pressed for as long as its aria-pressed says so.
 * @param {string} label
 * @param {(pressed: boolean) => void} changed
 */
export function toggle(label, changed) {
  const element = button(label, () => changed(element.getAttribute('aria-pressed') !== 'true'),
    { class: 'small' });
  return element;
}

/** @type {Set<string>} */
const disclosed = new Set();

/**
 * One that is made anew is as open as the last of its name.
 * @param {string} summary
 * @param {Child} content
 * @param {string} name
 */
export function disclosure(summary, content, name = summary) {
  const head = html('summary', {}, summary);
  const element = html('details', { open: disclosed.has(name) }, head, content);
  head.addEventListener('click', () => disclosed[element.open ? 'delete' : 'add'](name));
  return element;
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} changed
 */
export function menu(label, options, chosen, changed) {
  const select = html('select', {}, ...options.map(option => html('option', {}, option)));
  select.selectedIndex = chosen;
  select.addEventListener('change', () => changed(select.selectedIndex));
  return html('label', { class: 'menu' }, label, select);
}

/**
 * Menus for two axes. Choosing the other's option swaps them.
 * @param {string[]} options
 * @param {number[]} axes places in `options`, which it changes
 * @param {() => void} changed
 */
export function axisMenus(options, axes, changed) {
  const menus = ['across', 'up'].map((name, i) => menu(name, options, axes[i], index => {
    if (axes[1 - i] === index) axes[1 - i] = axes[i];
    axes[i] = index;
    /** @type {HTMLSelectElement} */ (menus[1 - i].lastChild).selectedIndex = axes[1 - i];
    changed();
  }));
  return menus;
}

/**
 * @param {string} kind its class
 * @param {Child} title
 * @param {Child[]} tools
 * @param {...Child} children
 */
export function card(kind, title, tools, ...children) {
  const head = html('header', {}, html('h2', {}, title), html('div', { class: 'tools' }, ...tools));
  return html('section', { class: `card ${kind}` }, head, ...children);
}

/** @param {...Child} children */
export function note(...children) {
  return html('p', { class: 'note' }, ...children);
}

/** @param {...Child} children */
export function warning(...children) {
  return html('p', { class: 'warning' }, ...children);
}

/** @param {[name: string, value: string, exactly?: string][]} pairs */
export function facts(pairs) {
  return html('dl', { class: 'facts' }, ...pairs.map(([name, value, title]) => (
    html('div', {}, html('dt', {}, name), html('dd', { title }, value)))));
}

/**
 * On a phone its rows are stacked, and each cell shows its heading.
 * @param {(string | HTMLElement)[]} headings an element is the cell itself
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = headings.map(heading => (
    typeof heading === 'string' ? html('th', { scope: 'col' }, heading) : heading));
  const row = (/** @type {Child[]} */ cells) => html('tr', {},
    ...cells.map((cell, i) => html('td', { 'data-heading': head[i].textContent || '' }, cell)));
  return html('div', { class: 'scroll' }, html('table', {},
    html('thead', {}, html('tr', {}, ...head)), html('tbody', {}, ...rows.map(row))));
}

/** As in layout.css. */
export function isPhone() {
  return innerWidth <= 560;
}

/** A place in the page's grid, for cards that come and go. */
export function slot() {
  return html('div', { class: 'slot' });
}

/** @param {string} text */
export function capitalised(text) {
  return text.replace(/^./, first => first.toUpperCase());
}

/** @param {string} text */
export function copyable(text) {
  // A line breaks between flags, and not after their hyphens.
  const code = html('code', {}, ...text.split(' --').flatMap(
    (words, i) => [i > 0 && ' ', html('span', {}, i ? `--${words}` : words)]));
  const copy = button('Copy', () => {
    /** @type {Selection} */ (getSelection()).selectAllChildren(code);
    document.execCommand('copy');
  }, { class: 'small' });
  return html('div', { class: 'copyable' }, code, copy);
}

/** @type {WeakMap<Element, string>} */
const filledFrom = new WeakMap();

/**
 * Fills an element anew only if its data has changed, which keeps the focus and the selection.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} children
 */
export function refill(element, data, children) {
  const key = JSON.stringify([data]);
  if (filledFrom.get(element) === key) return;
  filledFrom.set(element, key);
  const focused = () => [...element.querySelectorAll('button, input, select, a')];
  const place = focused().findIndex(control => control === document.activeElement);
  fill(element, ...children());
  const successor = focused()[place];
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
