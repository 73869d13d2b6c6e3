// Countries by their ISO 3166-1 code, named by the browser.

import { h } from './dom.js';

const NAMES = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** Regions that browsers name and ISO 3166-1 does not assign. */
const NOT_COUNTRIES = ['AC', 'CP', 'CQ', 'DG', 'EA', 'EU', 'EZ', 'IC', 'QO', 'TA', 'UN', 'XA', 'XB', 'XK', 'ZZ'];

/**
 * Today's code for one that is old or informal: UK is GB.
 * @param {string} code In capitals.
 */
export function countryCode(code) {
  return (/^[A-Z]{2}$/.test(code) && new Intl.Locale(`und-${code}`).region) || code;
}

/** @param {string} code */
export function countryName(code) {
  return (/^[A-Z]{2}$/.test(code) && NAMES.of(code)) || code;
}

/**
 * The code, as a timing screen shows it. Windows has no emoji for flags.
 * @param {string | null} code
 */
export function countryTag(code) {
  return h('abbr', { class: 'country', title: code && countryName(code) }, code);
}

/** Every country, in the order of their names. */
export function countries() {
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    .filter((code) => NAMES.of(code) && countryCode(code) === code && !NOT_COUNTRIES.includes(code))
    .map((code) => ({ id: code, name: countryName(code) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}
