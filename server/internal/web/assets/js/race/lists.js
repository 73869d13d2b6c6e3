// The lists of tracks and of tournaments, each of which leads to a live board.

import { request } from '../api/request.js';
import { h, userText } from '../ui/dom.js';
import { moment, raceTime } from '../ui/format.js';
import { hero, notice, panel } from '../ui/layout.js';
import { tournamentLink, trackLink } from '../ui/links.js';
import { streamPanel } from '../ui/stream.js';
import { pagedTable } from '../ui/table.js';
import { highlights } from './highlights.js';

/** @import { ListedTournamentFragment as Tournament, ListedTrackFragment as Track } from '#generated' */
/** @import { Connection } from '../api/types.js' */
/** @import { Page } from '../router.js' */
/** @import { Column } from '../ui/table.js' */

const TRACKS = /* GraphQL */ `
  query TrackList($after: String) {
    tracks(first: 25, after: $after) { nodes { ...ListedTrack } pageInfo { hasNextPage endCursor } }
  }
  fragment ListedTrack on Track { id name board { entries(first: 1) { nodes { name score } } } }`;

const TOURNAMENTS = /* GraphQL */ `
  query TournamentList($after: String) {
    tournaments(after: $after) { nodes { ...ListedTournament } pageInfo { hasNextPage endCursor } }
  }
  fragment ListedTournament on Tournament { id name startsAt endsAt }`;

/** @type {Column<Track>[]} */
const TRACK_COLUMNS = [
  { title: 'Track', kind: 'main', cell: ({ id, name }) => h('a', { href: trackLink(id) }, userText(name)) },
  { title: 'Held by', kind: 'extra', cell: ({ board }) => board?.entries.nodes.map(({ name }) => userText(name)) },
  { title: 'Record', kind: 'number', cell: ({ board }) => board?.entries.nodes.map(({ score }) => raceTime(score)) },
];

/** @type {Column<Tournament>[]} */
const TOURNAMENT_COLUMNS = [
  { title: 'Tournament', kind: 'main', cell: ({ id, name }) => h('a', { href: tournamentLink(id) }, userText(name)) },
  { title: 'Starts', kind: 'extra', cell: ({ startsAt }) => moment(startsAt) },
  { title: 'Ends', kind: 'number', cell: ({ endsAt }) => moment(endsAt) },
];

export const tracksPage = listPage('Tracks', 'A track appears with the first timed finish of a creature on it.',
  TRACK_COLUMNS, async (after) => (await request(TRACKS, { after })).tracks);

export const tournamentsPage = listPage('Tournaments', 'A tournament appears when the studio announces it.',
  TOURNAMENT_COLUMNS, async (after) => (await request(TOURNAMENTS, { after })).tournaments);

/**
 * @template T
 * @param {string} title
 * @param {string} whenEmpty
 * @param {Column<T>[]} columns
 * @param {(after: string | null) => Promise<Connection<T>>} fetchPage
 * @returns {Page}
 */
function listPage(title, whenEmpty, columns, fetchPage) {
  return async ({ signal }) => {
    const first = await fetchPage(null);
    return {
      title,
      content: [
        hero({ eyebrow: 'Race day', title }),
        h('div', { class: 'with-side' },
          first.nodes.length > 0 ? panel(`All ${title.toLowerCase()}`, pagedTable(columns, first, fetchPage)) : notice('None yet', whenEmpty),
          h('div', { class: 'stack' },
            panel('Latest highlights', highlights({ count: 6, linked: true }, signal)),
            streamPanel({ board: 'none', ticker: '3' }, 'Add the highlights to OBS as a browser source.'))),
      ],
    };
  };
}
