// The frame of the page, and keeping it up to date.
import { button, html } from './dom.js';
import { createRunView } from './run.js';
import { ask, attempt, pause } from './server.js';
import { createSweepView } from './sweep.js';
import { createWorkbench } from './workbench.js';

const FOLDER_POLL_SECONDS = 1;

function themeButton() {
  const { classList } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  classList.toggle('dark', system.matches);
  system.addEventListener('change', () => classList.toggle('dark', system.matches));
  return button('Light / dark', () => classList.toggle('dark'), { class: 'small' });
}

/** @param {[string, HTMLElement][]} views */
function tabs(views) {
  const buttons = views.map(([name], i) => button(name, () => choose(i)));
  /** @param {number} chosen */
  function choose(chosen) {
    views.forEach(([, view], i) => {
      view.hidden = i !== chosen;
      buttons[i].setAttribute('aria-pressed', String(i === chosen));
    });
  }
  choose(0);
  return html('nav', { class: 'cast' }, ...buttons);
}

/**
 * @param {Page} page
 * @param {(page: Page) => void} update
 * @param {Element} alert
 */
async function keepUp(page, update, alert) {
  let shown = JSON.stringify(page);
  const poll = async () => {
    const next = await ask('/data');
    if (JSON.stringify(next) !== shown) update(next);
    shown = JSON.stringify(next);
  };
  for (;;) {
    await pause(FOLDER_POLL_SECONDS);
    if (!document.hidden) await attempt(alert, poll);
  }
}

/** @param {Page} page */
function start(page) {
  const { run, sweep, world, form, folder = 'Workbench' } = page;
  const view = run ? createRunView(page, run) : sweep && createSweepView(sweep);
  /** @type {[string, HTMLElement][]} */
  const views = view ? [[run ? 'Run' : 'Sweep', view.element]] : [];
  if (world && form) views.push(['Workbench', createWorkbench(page, world, form)]);
  const results = run || sweep;
  const game = results ? results.settings.game : world && world.game;
  const state = html('span', { hidden: !view });
  const alert = html('p', { role: 'alert' });
  document.title = `${folder} · forage`;
  document.body.append(
    html('header', {}, html('span', { class: 'brand' }, 'forage'), html('h1', {}, folder),
      game && html('span', { class: 'tag' }, game), state,
      html('div', { class: 'tools' }, views.length > 1 && tabs(views), themeButton())),
    alert, html('main', {}, ...views.map(([, element]) => element)),
    html('footer', { class: 'note' }, `Drawn by forage ${page.version}.`));
  if (!view) return;

  const update = (/** @type {Page} */ next) => {
    state.textContent = (next.run || next.sweep || { state: '' }).state;
    state.className = `tag state ${state.textContent}`;
    view.update(next);
  };
  update(page);
  if (page.served) keepUp(page, update, alert);
}

start(JSON.parse(String(/** @type {Element} */ (document.getElementById('data')).textContent)));
