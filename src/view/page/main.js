// The frame of the page, and keeping it up to date.
import { button, card, html, note, warning } from 'dom.js';
import { createRunView } from 'run.js';
import { address, get, poll } from 'server.js';
import { createSweepView } from 'sweep.js';
import { createWorkbench } from 'workbench.js';

const POLL_SECONDS = 1;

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
function keepUp({ identity, revision = 0 }, update, alert) {
  const shown = { revision };
  poll(alert, POLL_SECONDS, async signal => {
    /** @type {Page} */
    const next = await get('/data', shown, signal);
    if (next.revision === undefined) return true;
    Object.assign(shown, { revision: next.revision });
    // Nothing on the page holds for a folder that was made anew under other settings.
    if (next.identity === identity) update(next);
    else location.reload();
    return next.identity === identity;
  });
}

/** @param {Page} page */
function start(page) {
  const { run, sweep, world, form, problem, folder = 'Workbench' } = page;
  const view = run ? createRunView(page, run) : sweep && createSweepView(page, sweep);
  /** @type {[string, HTMLElement][]} */
  const views = view ? [[run ? 'Run' : 'Sweep', view.element]] : [];
  if (world && form) views.push(['Workbench', createWorkbench(page, world, form)]);
  if (problem) {
    views.push(['', card('', 'Nothing to show yet', [], warning(problem),
      note('This page will follow the folder as soon as it can be read.'))]);
  }
  const { game } = sweep ? sweep.shared : (run || world || { settings: { game: '' } }).settings;
  const state = html('span', { hidden: !view });
  const alert = html('p', { role: 'alert', hidden: Boolean(problem) });
  const isInSweep = page.served && new URLSearchParams(location.search).get('run');
  document.title = `${folder} · forage`;
  document.body.append(
    html('header', {}, html('span', { class: 'brand' }, 'forage'), html('h1', {}, folder),
      game && html('span', { class: 'tag' }, game), state, html('div', { class: 'tools' },
        isInSweep && html('a', { href: address('/', { run: '' }) }, 'The sweep'),
        views.length > 1 && tabs(views), themeButton())),
    alert, html('main', {}, ...views.map(([, element]) => element)),
    html('footer', { class: 'note' }, `Drawn by forage ${page.version}, with Observable Plot.`));

  const update = (/** @type {Page} */ next) => {
    state.textContent = (next.run || next.sweep || { state: '' }).state;
    state.className = `tag state ${state.textContent}`;
    if (view) view.update(next);
  };
  update(page);
  if (page.served) keepUp(page, update, alert);
}

start(JSON.parse(String(/** @type {Element} */ (document.getElementById('data')).textContent)));
