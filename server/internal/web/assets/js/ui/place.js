// Where the reader was on each page of the tab's history, so that Back returns there.

const MAX_PLACES = 100;

/**
 * @typedef {object} Place
 * @property {number | null} scroll Null until the page is left.
 * @property {Map<string, number>} pages How many pages each of its tables had added.
 * @property {Promise<unknown>[]} loading The tables that are adding those pages again.
 */

/** @type {Map<number, Place>} Oldest first. */
const places = new Map();

/** The place of the page in the address. */
export function currentPlace() {
  if (!history.state?.place) history.replaceState({ place: Math.random() }, '');
  /** @type {Place} */
  const place = places.get(history.state.place) ?? { scroll: null, pages: new Map(), loading: [] };
  places.set(history.state.place, place);
  if (places.size > MAX_PLACES) places.delete([...places.keys()][0]);
  return place;
}
