// The overlay's settings, read from its address.

import { chooseBoard } from '../board/choice.js';

const MAX_ROWS = 100;

/** @typedef {ReturnType<typeof readSettings>} Settings */

/**
 * Throws an error that names the setting at fault.
 * @param {URLSearchParams} query
 */
export function readSettings(query) {
  const rows = Number(query.get('rows') || 10);
  if (!Number.isInteger(rows) || rows < 1 || rows > MAX_ROWS) {
    throw new Error(`rows must be a whole number from 1 to ${MAX_ROWS}, not "${query.get('rows')}"`);
  }
  const follow = query.get('follow')?.trim() || null;
  const view = oneOf(query, 'view', ['top', 'around']);
  if (view === 'around' && !follow) throw new Error('view=around needs a player to follow');
  return {
    choice: chooseBoard(oneOf(query, 'board', ['pilots', 'quiz', 'month']), query),
    rows,
    follow,
    view,
    theme: oneOf(query, 'theme', ['dark', 'light']),
    title: query.get('title'),
  };
}

/**
 * @param {URLSearchParams} query
 * @param {string} name
 * @param {string[]} allowed The first is the default.
 */
function oneOf(query, name, allowed) {
  const value = query.get(name)?.trim().toLowerCase() || allowed[0];
  if (allowed.includes(value)) return value;
  throw new Error(`${name} must be ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(allowed)}, not "${value}"`);
}
