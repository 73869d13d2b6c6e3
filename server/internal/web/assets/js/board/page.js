// The page of a live board.

import { fill, h, userText } from '../ui/dom.js';
import { copyButton, sentence } from '../ui/form.js';
import { counted, signed } from '../ui/format.js';
import { hero, hint, notice, panel, pitBoard } from '../ui/layout.js';
import { boardLink, playerLink } from '../ui/links.js';
import { boardInput, boardTitle, chooseBoard } from './choice.js';
import { loadContext } from './context.js';
import { histogram } from './distribution.js';
import { ROW, watchBoard } from './feed.js';
import { filters } from './filters.js';
import { Pager, paging } from './pager.js';
import { Tower } from './tower.js';
import { vacancy } from './vacancy.js';

/** @import { SummaryFragment } from '#generated' */
/** @import { Data } from '../api/types.js' */
/** @import { Choice } from './choice.js' */

const SUMMARY = /* GraphQL */ `
  fragment Summary on Board {
    open size
    leaders: entries(first: 2) { nodes { rank score pseudonym } }
    distribution(width: $band) { from to count }
  }`;

const PAGE = /* GraphQL */ `
  subscription BoardPage($board: BoardInput!, $band: Int!, $first: Int, $after: String, $last: Int, $before: String) {
    board(board: $board) {
      ...Summary
      entries(first: $first, after: $after, last: $last, before: $before) {
        nodes { ...Row }
        pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
      }
    }
  } ${SUMMARY} ${ROW}`;

const AROUND = /* GraphQL */ `
  subscription BoardAround($board: BoardInput!, $band: Int!, $player: ID!) {
    board(board: $board) { ...Summary around(player: $player, radius: 6) { ...Row } }
  } ${SUMMARY} ${ROW}`;

const STATE_LABELS = { connecting: 'Connecting', live: 'Live', reconnecting: 'Reconnecting', unavailable: 'Unavailable' };
const STATE_WARNINGS = {
  connecting: '',
  live: '',
  reconnecting: 'The server cannot be reached. The board resumes by itself.',
  unavailable: 'The rankings are unavailable for a moment. No result is lost, and the board resumes by itself.',
};

/** @type {import('../router.js').Page} */
export async function boardPage({ section, query, signal }) {
  const choice = chooseBoard(section, query);
  const around = query.get('around');
  const { period, ladder, marques, seats } = await loadContext(section);
  const title = boardTitle(choice, marques);
  const whole = Object.keys(choice.filter).length === 0;

  const lamp = h('span', { class: 'lamp' });
  const size = h('span');
  const leader = h('div', { class: 'leader' });
  const warning = h('p', { class: 'warning', role: 'status' });
  const tower = new Tower({ format: choice.format, link: playerLink, followed: around, cut: whole ? seats : 0 });
  const empty = h('div');
  const pager = new Pager(choice);
  const chart = h('div');
  const standings = h('div', { class: 'standings', 'data-board': section }, warning, columnHeads(choice), tower.element, empty, pager.element);

  /** @param {Data<typeof PAGE | typeof AROUND>} data */
  function onData({ board }) {
    const page = 'entries' in board ? board.entries.pageInfo : undefined;
    if (page && query.has('before') && !page.hasPreviousPage) return location.replace(boardLink(section, choice.filter));
    const entries = 'entries' in board ? board.entries.nodes : board.around;
    const followed = entries.find(({ playerId }) => playerId === around);
    tower.show(entries);
    pager.show(page);
    fill(empty, entries.length === 0 && vacancy(choice, board, around));
    fill(size, board.open ? `${counted(board.size, choice.member)} ranked` : 'Not open yet');
    fill(leader, leaderBoard(choice, board.leaders.nodes));
    fill(chart, board.distribution.length > 0 ? histogram(board.distribution, choice.member, followed?.score) : hint('No scores yet.'));
  }

  watchBoard({
    query: around ? AROUND : PAGE,
    variables: { board: boardInput(choice), band: choice.band, ...(around ? { player: around } : paging(query)) },
    onData,
    onState(state) {
      if (lamp.dataset.state === state) return;
      lamp.dataset.state = standings.dataset.state = state;
      fill(lamp, STATE_LABELS[state]);
      fill(warning, STATE_WARNINGS[state]);
    },
    onRefused(error) {
      lamp.remove();
      fill(standings, notice('This board cannot be shown', sentence(error), h('a', { class: 'button', href: boardLink(section) }, 'Back to the top')));
    },
  }, signal);

  return {
    title,
    content: [
      hero({ eyebrow: period, title: userText(title), detail: [lamp, size], aside: leader }),
      filters(choice, marques),
      h('div', { class: 'with-side' }, standings, h('div', { class: 'stack' }, panel('Distribution', chart), streamPanel(choice, around), ladder)),
    ],
  };
}

/** @param {Choice} choice */
function columnHeads({ board, member, measure }) {
  const heads = { rank: 'Pos', places: '', standing: board === 'pilots' ? 'Grade' : 'Tier', name: member, club: 'Club', points: '', score: measure };
  return h('div', { class: 'heads', 'aria-hidden': 'true' }, Object.entries(heads).map(([name, text]) => h('span', { class: name }, text)));
}

/**
 * @param {Choice} choice
 * @param {SummaryFragment['leaders']['nodes']} leaders
 */
function leaderBoard({ measure, format }, [first, second]) {
  return first && pitBoard([
    ['P1', userText(first.pseudonym)],
    [measure, format(first.score)],
    ['Gap', second ? signed(first.score - second.score) : '–'],
  ]);
}

/**
 * @param {Choice} choice
 * @param {string | null} follow
 */
function streamPanel({ board, filter }, follow) {
  const link = new URL(`overlay?${new URLSearchParams({ board, ...filter, ...(follow && { follow }) })}`, location.href).href;
  return panel('On your stream',
    hint('Add this board to OBS as a browser source. ', follow ? 'It follows the player that you found. ' : 'Find a player first, and it follows them. ',
      h('a', { href: link, target: '_blank' }, 'Preview')),
    copyButton('Copy overlay link', link));
}
