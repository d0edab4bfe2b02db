// A table that sorts by any column, and shows more rows on request.
import { button, html, refill, table } from 'dom.js';
import { whole } from 'numbers.js';

/**
 * Numbers by size, and anything else by alphabet.
 * @param {string} a
 * @param {string} b
 */
export function compareValues(a, b) {
  return Number(a) - Number(b) || a.localeCompare(b);
}

/**
 * Those without a value come last either way.
 * @template T
 * @param {T[]} items
 * @param {Column<T>['key']} key
 * @param {number} sign
 */
function sorted(items, key, sign) {
  if (!key) return items;
  return items.map(item => ({ item, text: [key(item)].join() }))
    .sort(({ text: a }, { text: b }) => Number(!a) - Number(!b) || sign * compareValues(a, b))
    .map(({ item }) => item);
}

/** @param {number} shown how many rows, at first */
export function createSortable(shown) {
  const element = html('div', { class: 'sortable' });
  let order = { place: -1, sign: 0 };

  /**
   * @template T
   * @param {Column<T>[]} columns
   * @param {T[]} items
   * @param {unknown} [looks] whatever else the cells depend on
   */
  function show(columns, items, looks) {
    const rows = sorted(items, (columns[order.place] || {}).key, order.sign).slice(0, shown);
    const headings = columns.map(({ name, key }, place) => {
      const sign = place === order.place ? order.sign : 0;
      return !key ? name : html('th',
        { scope: 'col', 'aria-sort': ['descending', 'none', 'ascending'][sign + 1] },
        button(name, () => {
          order = { place, sign: -sign || 1 };
          show(columns, items, looks);
        }));
    });
    refill(element, [rows, items.length, order, looks], () => [
      table(headings, rows.map(item => columns.map(column => column.cell(item)))),
      items.length > shown && button(`Show more (${whole(items.length - shown)} left)`, () => {
        shown *= 4;
        show(columns, items, looks);
      }, { class: 'small' })]);
  }
  return { element, show };
}
