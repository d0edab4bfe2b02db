// What was run, and how to run it again.
import { card, copyable, facts, html, note } from 'dom.js';
import { counted, readable } from 'numbers.js';

/** @param {Record<string, string>} settings */
export function settingFacts(settings) {
  return facts(Object.entries(settings).map(([name, value]) => [name, readable(value), value]));
}

/** @param {Record<string, string | number>} origin */
function originNote(origin) {
  return note(`Run by forage ${origin.forage_version} (commit ${origin.commit}) on ` +
    `${origin.hosts}, with ${counted(Number(origin.ranks), 'rank')} of ` +
    `${counted(Number(origin.threads), 'thread')} and the ${origin.backend} back end.`);
}

/**
 * @param {string} title
 * @param {Record<string, string>} settings
 * @param {string} purpose of the command
 * @param {string | undefined} command
 * @param {Run['origin']} [origin]
 */
export function settingsCard(title, settings, purpose, command, origin) {
  return card('settings wide', title, [], settingFacts(settings),
    command && html('h3', {}, purpose), command && copyable(command), origin && originNote(origin));
}
