// Follows one player's promotions, for as long as the overlay runs.

import { MARQUE_NAME, findPlayer } from '../api/lookup.js';
import { request, required } from '../api/request.js';
import { subscribe } from '../api/socket.js';
import { level } from '../ui/badge.js';

/** @import { Grade, MarqueNameFragment as Marque, QuizTier as Tier } from '#generated' */

const SEARCH_AGAIN_MS = 5_000;

const LATEST = /* GraphQL */ `
  query LatestChange($player: ID!) {
    player(id: $player) {
      racing: ratingHistory(discipline: RACING, first: 1) { nodes { sequence correction } }
      quizzing: ratingHistory(discipline: QUIZ, first: 1) { nodes { sequence } }
    }
  }`;

const CHANGES = /* GraphQL */ `
  subscription Promotions($player: ID!, $after: Int) {
    ratingChanged(player: $player, after: $after) {
      sequence correction gradeBefore gradeAfter tierBefore tierAfter marque { ...MarqueName }
    }
  } ${MARQUE_NAME}`;

/** @typedef {{pseudonym: string, grade?: Grade | null, tier?: Tier | null, marque?: Marque | null}} Promotion */

/**
 * A player who is unknown or hidden is looked for again and again, since a stream may start before its player does.
 * @param {string} name An id or a pseudonym.
 * @param {(playerId: string | null) => void} onPlayer Called with the outcome of each search.
 * @param {(promotion: Promotion) => void} onPromotion
 */
export async function follow(name, onPlayer, onPromotion) {
  for (;;) {
    try {
      const player = await findPlayer(name);
      if (player) {
        name = player.id; // The id still finds the player after a change of pseudonym.
        const after = await latestChange(player.id);
        onPlayer(player.id);
        await promotions(player, after, onPromotion);
      }
      onPlayer(null);
    } catch (error) {
      console.warn('Cannot follow the player yet:', error);
    }
    await new Promise((resolve) => setTimeout(resolve, SEARCH_AGAIN_MS));
  }
}

/**
 * Where the stream starts, so that a promotion won while the socket is down is still announced.
 * @param {string} playerId
 */
async function latestChange(playerId) {
  const player = required((await request(LATEST, { player: playerId })).player);
  return Math.max(0, ...[...player.racing.nodes, ...player.quizzing.nodes].map(({ sequence }) => sequence));
}

/**
 * Whether a race, and not a correction, last moved a pilot's rating. False if that cannot be read.
 * @param {string} playerId
 */
export async function lastMovedByRace(playerId) {
  const reply = await request(LATEST, { player: playerId }).catch(() => null);
  return reply?.player?.racing.nodes[0]?.correction === false;
}

/**
 * Resolves when the player stops being public.
 * @param {{id: string, pseudonym: string}} player
 * @param {number} after
 * @param {(promotion: Promotion) => void} onPromotion
 */
function promotions({ id, pseudonym }, after, onPromotion) {
  const variables = { player: id, after };
  return new Promise((ended) => {
    subscribe({
      query: CHANGES,
      variables,
      ended,
      next({ ratingChanged: change }) {
        variables.after = change.sequence;
        if (change.correction) return;
        if (level(change.gradeAfter) > level(change.gradeBefore)) onPromotion({ pseudonym, grade: change.gradeAfter });
        if (level(change.tierAfter) > level(change.tierBefore)) onPromotion({ pseudonym, tier: change.tierAfter, marque: change.marque });
      },
    });
  });
}
