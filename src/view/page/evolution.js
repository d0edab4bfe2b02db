// The form that starts an evolution in the server and follows it. Each tab has its own.
import { button, card, html, note } from 'dom.js';
import { duration, readable } from 'numbers.js';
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
 * Keeps the form's values over a reload, and lets no wrong one hide.
 * @param {HTMLFormElement} form
 * @param {string} memory
 */
function tend(form, memory) {
  const kept = JSON.parse(sessionStorage.getItem(memory) || '{}');
  for (const input of form.querySelectorAll('input')) {
    if (input.name in kept) input.value = kept[input.name];
    input.addEventListener('invalid', () => {
      const fold = input.closest('details');
      if (fold) fold.open = true;
    });
  }
  form.addEventListener('input', () => (
    sessionStorage.setItem(memory, JSON.stringify(changedValues(form)))));
}

/** @param {Followed} followed */
function signOfLife({ running, stopping, step_seconds: seconds = 0, run }) {
  if (!running) return '';
  const isLast = run && run.generation >= run.last_generation;
  const doing = stopping ? 'Stopping: it ends this generation, and then chooses its champion' :
    isLast ? 'Choosing the champion' : `Playing generation ${run ? run.generation + 1 : 0}`;
  return seconds < 1 ? `${doing}…` : `${doing}… ${duration(Math.floor(seconds))}`;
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
  const life = html('p', { class: 'life' });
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
      const followed = await post('/evolution', { evolution }, signal);
      const { running = false, stopping = false, run, problem } = followed;
      life.textContent = signOfLife(followed);
      if (run) advanced(run, evolution);
      if (problem) refusal.textContent = problem;
      start.disabled = running;
      stop.disabled = !running || stopping;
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
  tend(form, `form of ${memory}`);
  if (evolution) follow();
  return card('evolve', 'Evolve one', [], form, life, refusal, silence);
}
