// The page of one run.
import { createCurves } from 'curves.js';
import { html, refill, slot } from 'dom.js';
import { createFront } from 'front.js';
import { createRecordCards } from 'record.js';
import { settingsCard } from 'settings.js';
import { standingCard } from 'standing.js';
import { createTheatre } from 'theatre.js';

/**
 * The cards above and below the replay.
 * @param {Run} first
 */
export function createRunCards(first) {
  const [standing, settings] = [slot(), slot()];
  const [upper, lower] = [[createCurves(first), createFront(first)], createRecordCards()];

  /** @param {Run} run */
  function update(run) {
    refill(standing, { ...run, history: null }, () => [standingCard(run)]);
    refill(settings, [run.command, run.settings, run.origin], () => [
      settingsCard('Settings', run.settings, 'To reproduce this run', run.command, run.origin)]);
    for (const part of [...upper, ...lower]) part.update(run);
  }
  const [above, below] = [upper, lower].map(parts => parts.map(({ element }) => element));
  return { above: [standing, ...above], below: [...below, settings], update };
}

/**
 * @param {Page} page
 * @param {Run} first
 */
export function createRunView(page, first) {
  const cards = createRunCards(first);
  const theatre = createTheatre(page);

  /** @param {Page} next */
  function update({ run = first }) {
    cards.update(run);
    theatre.update(run.players);
  }
  const element = html('div', { class: 'cards' }, ...cards.above, theatre.element, ...cards.below);
  return { element, update };
}
