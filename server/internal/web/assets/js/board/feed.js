// The rows of a live board, of players or of creatures.

import { request } from '../api/request.js';
import { watch } from '../api/watch.js';
import { boardInput } from './choice.js';

/** @import { CreatureRowFragment, PlayerRowFragment } from '#generated' */
/** @import { Choice } from './choice.js' */

/** @typedef {(PlayerRowFragment | CreatureRowFragment) & Partial<PlayerRowFragment & CreatureRowFragment>} Entry */

export const PLAYER_ROW = /* GraphQL */ `
  fragment PlayerRow on BoardEntry { rank score id: playerId name: pseudonym country club grade tier }`;

export const CREATURE_ROW = /* GraphQL */ `
  fragment CreatureRow on CreatureBoardEntry { rank score id: creatureId name class }`;

const PROBE_PLAYERS = /* GraphQL */ `query ProbePlayers($board: BoardInput!) { board(board: $board) { size } }`;

const PROBE_CREATURES = /* GraphQL */ `query ProbeCreatures($board: CreatureBoardInput!) { creatureBoard(board: $board) { size } }`;

/**
 * @template {string} Text
 * @param {Choice} choice
 * @param {import('../api/watch.js').Watcher<Text>} watcher
 * @param {AbortSignal} signal
 */
export function watchBoard(choice, watcher, signal) {
  watch(watcher, () => request(choice.member === 'creature' ? PROBE_CREATURES : PROBE_PLAYERS, { board: boardInput(choice) }), signal);
}
