// The shapes in schema.graphqls that more than one module reads.

/** @typedef {'C1' | 'C2' | 'C3' | 'C4' | 'C5' | 'C6'} Grade */
/** @typedef {'ROOKIE' | 'CLUB_DRIVER' | 'GENTLEMAN_DRIVER' | 'PRO' | 'WORKS_DRIVER' | 'GRAND_MASTER'} Tier */
/** @typedef {{id: string, name: string}} Marque */

/**
 * @typedef {object} PageInfo
 * @property {boolean} hasNextPage
 * @property {boolean} [hasPreviousPage]
 * @property {string | null} [startCursor]
 * @property {string | null} endCursor
 */

/**
 * @template T
 * @typedef {{nodes: T[], pageInfo: PageInfo}} Connection
 */

/**
 * @typedef {object} Entry One row of a board.
 * @property {number} rank
 * @property {number} score
 * @property {string} playerId
 * @property {string} pseudonym
 * @property {string | null} country
 * @property {string | null} club
 * @property {Grade | null} grade
 * @property {Tier | null} tier
 */

/** @typedef {{from: number, to: number, count: number}} Band */

/**
 * @typedef {object} Board The fields after `size` are there when selected.
 * @property {boolean} open
 * @property {number} size
 * @property {Connection<Entry>} [entries]
 * @property {{nodes: Entry[]}} [leaders]
 * @property {Entry[]} [around]
 * @property {Entry | null} [entry]
 * @property {Band[]} [distribution]
 */

/**
 * @typedef {object} Account
 * @property {string} id
 * @property {string} pseudonym
 * @property {string | null} country
 * @property {string | null} club
 * @property {boolean} guest
 * @property {boolean} hidden
 */

/** @typedef {{number: number, prompt: string, options: string[]}} Question */

/**
 * @typedef {object} Answer
 * @property {Question} question
 * @property {number | null} chosenOption
 * @property {number} correctOption
 * @property {boolean} correct
 * @property {'UNRATED_MODE' | 'SEEN_BEFORE' | 'UNVERIFIED_QUESTION' | 'TOO_FAST' | 'ROUND_FLAGGED' | null} notCounted
 */

/**
 * @typedef {object} Round
 * @property {string} id
 * @property {string} mode
 * @property {boolean} closed
 * @property {boolean} flagged
 * @property {number} length
 * @property {number | null} ratingDelta
 * @property {Question | null} openQuestion
 * @property {Answer[]} answers
 */

export {};
