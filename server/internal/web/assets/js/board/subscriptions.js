// What a board's page asks for: a page of rows, or the rows around one of them.

import { boardInput } from './choice.js';
import { CREATURE_ROW, PLAYER_ROW } from './feed.js';
import { paging } from './pager.js';

/** @import { Choice } from './choice.js' */

const PAGE_ENDS = /* GraphQL */ `fragment PageEnds on PageInfo { hasNextPage hasPreviousPage startCursor endCursor }`;

const PLAYER_SUMMARY = /* GraphQL */ `
  fragment PlayerSummary on Board {
    open size
    leaders: entries(first: 2) { nodes { score name: pseudonym } }
    distribution(width: $band) @include(if: $charted) { from to count }
  }`;

const PLAYERS = /* GraphQL */ `
  subscription PlayersPage($board: BoardInput!, $charted: Boolean!, $band: Int, $first: Int, $after: String, $last: Int, $before: String) {
    board(board: $board) {
      ...PlayerSummary
      entries(first: $first, after: $after, last: $last, before: $before) { nodes { ...PlayerRow } pageInfo { ...PageEnds } }
    }
  } ${PLAYER_SUMMARY} ${PLAYER_ROW} ${PAGE_ENDS}`;

const PLAYERS_AROUND = /* GraphQL */ `
  subscription PlayersAround($board: BoardInput!, $charted: Boolean!, $band: Int, $id: ID!) {
    board(board: $board) { ...PlayerSummary around(player: $id, radius: 6) { ...PlayerRow } }
  } ${PLAYER_SUMMARY} ${PLAYER_ROW}`;

const CREATURE_SUMMARY = /* GraphQL */ `
  fragment CreatureSummary on CreatureBoard { size leaders: entries(first: 2) { nodes { score name } } }`;

const CREATURES = /* GraphQL */ `
  subscription CreaturesPage($board: CreatureBoardInput!, $first: Int, $after: String, $last: Int, $before: String) {
    board: creatureBoard(board: $board) {
      ...CreatureSummary
      entries(first: $first, after: $after, last: $last, before: $before) { nodes { ...CreatureRow } pageInfo { ...PageEnds } }
    }
  } ${CREATURE_SUMMARY} ${CREATURE_ROW} ${PAGE_ENDS}`;

const CREATURES_AROUND = /* GraphQL */ `
  subscription CreaturesAround($board: CreatureBoardInput!, $id: ID!) {
    board: creatureBoard(board: $board) { ...CreatureSummary around(creature: $id, radius: 6) { ...CreatureRow } }
  } ${CREATURE_SUMMARY} ${CREATURE_ROW}`;

/** @typedef {import('../api/types.js').Data<ReturnType<typeof subscription>['query']>['board']} Board */

/**
 * @param {Choice} choice
 * @param {URLSearchParams} query The page's address.
 */
export function subscription(choice, query) {
  const id = query.get('around');
  const variables = { board: boardInput(choice), ...(id ? { id } : paging(query)) };
  if (choice.member === 'creature') return /** @type {const} */ ({ query: id ? CREATURES_AROUND : CREATURES, variables });
  return /** @type {const} */ ({ query: id ? PLAYERS_AROUND : PLAYERS, variables: { ...variables, charted: Boolean(choice.band), band: choice.band } });
}
