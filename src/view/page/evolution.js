// The form that starts an evolution in the server and follows it. Each tab has its own.
import { button, card, html, note } from 'dom.js';
import { readable } from 'numbers.js';
import { attempt, poll, post } from 'server.js';

const POLL_SECONDS = 0.2;

/** @param {Field} field */
function fieldInput({ name, help, value, min, max, whole }) {
  return html('label', { title: help }, name, html('input', {
    type: 'number', required: true, name, value: readable(String(value)), min, max,
    step: whole ? 1 : 'any',
  }));
}

/**
 * The server knows the rest exactly, while the form may show them rounded.
 * @param {HTMLFormElement} form
 */
function changedValues(form) {
  return Object.fromEntries([...form.querySelectorAll('input')]
    .filter(input => input.value !== input.defaultValue).map(({ name, value }) => [name, value]));
}

/**
 * @param {Page} page
 * @param {Field[]} fields
 * @param {(run: Run, number: number) => void} advanced
 */
export function createEvolutionForm({ identity }, fields, advanced) {
  const memory = `evolution ${location.search} ${identity}`;
  const [refusal, silence] = [0, 1].map(() => html('p', { role: 'alert' }));
  const group = (/** @type {boolean} */ ofSearch) => html('div', { class: 'fields' },
    ...fields.filter(field => field.of_search === ofSearch).map(fieldInput));
  const start = html('button', { class: 'primary' }, 'Start');
  const stop = button('Stop', () => order({ stop: true }), { disabled: true });
  const form = html('form', {}, group(false),
    fields.some(field => field.of_search) &&
      html('details', { open: true }, html('summary', {}, 'Settings of the search'), group(true)),
    html('div', { class: 'tools' }, start, stop,
      note('Pace is in generations a second, and can be changed at any time.')));
  const pace = /** @type {HTMLInputElement} */ (form.elements.namedItem('pace'));
  let evolution = Number(sessionStorage.getItem(memory));

  /** @param {object} change */
  function order(change) {
    attempt(refusal, () => post('/evolution', { evolution, ...change }));
  }

  function follow() {
    start.disabled = true;
    poll(silence, POLL_SECONDS, async signal => {
      /** @type {Followed} */
      const { running = false, run, problem } = await post('/evolution', { evolution }, signal);
      if (run) advanced(run, evolution);
      if (problem) refusal.textContent = problem;
      start.disabled = running;
      stop.disabled = !running;
      return running;
    });
  }

  pace.addEventListener('change', () => {
    if (start.disabled && pace.reportValidity()) order({ pace: pace.value });
  });
  // Enter would start anew, and so take the last evolution off the page.
  form.addEventListener('keydown', event => {
    if (event.key !== 'Enter' || !evolution || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    event.target.dispatchEvent(new Event('change'));
  });
  form.addEventListener('submit', event => {
    event.preventDefault();
    start.disabled = true;
    attempt(refusal, async () => {
      ({ evolution } = await post('/start', changedValues(form))
        .finally(() => { start.disabled = false; }));
      sessionStorage.setItem(memory, String(evolution));
      follow();
    });
  });
  if (evolution) follow();
  return card('evolve', 'Evolve one', [], form, refusal, silence);
}
