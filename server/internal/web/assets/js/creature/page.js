// A creature's page: its card and its Race Record.

import { request } from '../api/request.js';
import { classBadge, gradeBadge } from '../ui/badge.js';
import { h, userText } from '../ui/dom.js';
import { raceTime } from '../ui/format.js';
import { figures, hero, hint, noticePage, panel, pitBoard } from '../ui/layout.js';
import { playerLink } from '../ui/links.js';
import { pagedTable } from '../ui/table.js';
import { SPECIMEN, archetypeName, genomePanel, statsPanel } from './specimen.js';

/** @import { RecordRowFragment, TimedFragment } from '#generated' */
/** @import { Column } from '../ui/table.js' */

const CREATURE = /* GraphQL */ `
  query CreatureCard($id: ID!) {
    creature(id: $id) {
      name class highestClass
      owner { id pseudonym }
      specimen { ...SpecimenCard }
      record { raceCount winCount podiumCount divisionsRaced head }
    }
  } ${SPECIMEN}`;

const TIMED = /* GraphQL */ `fragment Timed on RecordEntry { track timeMs }`;

const ENTRIES = /* GraphQL */ `
  query RecordEntries($id: ID!, $after: String) {
    creature(id: $id) {
      record {
        page: entries(first: 15, after: $after) {
          nodes { ...RecordRow }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
  fragment RecordRow on RecordEntry { ...Timed sequence division status position pilotGrade } ${TIMED}`;

const BEST_TIMES = /* GraphQL */ `
  query BestTimes($id: ID!, $after: String) {
    creature(id: $id) {
      record { page: bestTimes(first: 10, after: $after) { nodes { ...Timed } pageInfo { hasNextPage endCursor } } }
    }
  } ${TIMED}`;

/** @type {Column<TimedFragment>} */
const TRACK = { title: 'Track', kind: 'main', cell: ({ track }) => userText(track ?? '–') };
/** @type {Column<TimedFragment>} */
const TIME = { title: 'Time', kind: 'number', cell: ({ timeMs }) => (timeMs === null ? '–' : raceTime(timeMs)) };
/** @type {Column<RecordRowFragment>[]} */
const ENTRY_COLUMNS = [
  { title: 'No.', cell: ({ sequence }) => sequence },
  TRACK,
  { title: 'Division', kind: 'extra', cell: ({ division }) => division },
  { title: 'Pilot', kind: 'extra', cell: ({ pilotGrade }) => gradeBadge(pilotGrade) ?? '–' },
  { title: 'Result', cell: ({ status, position }) => (position === null ? status : `P${position}`) },
  TIME,
];

/** @type {import('../router.js').Page} */
export async function creaturePage({ id }) {
  const entriesAfter = async (/** @type {string | null} */ after) => (await request(ENTRIES, { id, after })).creature?.record.page;
  const bestTimesAfter = async (/** @type {string | null} */ after) => (await request(BEST_TIMES, { id, after })).creature?.record.page;
  const [{ creature }, entries, bestTimes] = await Promise.all([request(CREATURE, { id }), entriesAfter(null), bestTimesAfter(null)]);
  if (!creature || !entries || !bestTimes) return noticePage('No such creature', 'No creature is registered under this id.');

  const { name, owner, specimen, record } = creature;
  const recordPanel = record.raceCount === 0
    ? panel('Race Record', hint('No race yet.'))
    : panel('Race Record',
      figures([['Highest class', creature.highestClass ?? '–'], ['Divisions raced', record.divisionsRaced.join(' · ')]]),
      pagedTable(ENTRY_COLUMNS, entries, entriesAfter),
      hint('Each entry is signed and chained to the one before. The newest has the hash ', h('code', {}, record.head), '.'));

  return {
    title: name,
    content: [
      hero({
        eyebrow: specimen ? `Creature · ${archetypeName(specimen)}` : 'Creature',
        title: userText(name),
        detail: [classBadge(creature.class), owner && h('span', {}, 'Owned by ', h('a', { href: playerLink(owner.id) }, userText(owner.pseudonym)))],
        aside: pitBoard([['Races', record.raceCount], ['Wins', record.winCount], ['Podiums', record.podiumCount]]),
      }),
      h('div', { class: 'with-side wide' },
        h('div', { class: 'stack' }, specimen ? statsPanel(specimen) : panel('Stats', hint('This creature was registered without a genome.')), recordPanel),
        h('div', { class: 'stack' },
          specimen && genomePanel(specimen),
          panel('Best times', bestTimes.nodes.length > 0 ? pagedTable([TRACK, TIME], bestTimes, bestTimesAfter) : hint('No timed finish yet.')))),
    ],
  };
}
