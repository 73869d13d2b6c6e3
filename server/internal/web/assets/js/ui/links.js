// The addresses of the app's pages.

/** @param {string} id */
export function playerLink(id) {
  return `#/players/${encodeURIComponent(id)}`;
}

/** @param {string} id */
export function creatureLink(id) {
  return `#/creatures/${encodeURIComponent(id)}`;
}

/** @param {string} id */
export function roundLink(id) {
  return `#/play/${encodeURIComponent(id)}`;
}

/**
 * @param {string} board
 * @param {Record<string, string>} [settings] A filter, and where on the board to look.
 */
export function boardLink(board, settings = {}) {
  const query = new URLSearchParams(settings).toString();
  return `#/${board}${query && '?'}${query}`;
}
