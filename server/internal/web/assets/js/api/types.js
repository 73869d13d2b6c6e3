// Gives each operation in the pages its types, which make generate derives from the schema.

/** @import { Operations } from '#generated' */

/**
 * The data or the variables of the operation whose text is `Text`. The operation is found by its name in that text.
 * @template {string} Text
 * @template {'data' | 'variables'} Part
 * @typedef {{[Name in keyof Operations]: Text extends `${string}${Name}${'(' | ' '}${string}` ? Operations[Name][Part] : never}[keyof Operations]} Typed
 */

/**
 * @template {string} Text
 * @typedef {Typed<Text, 'data'>} Data
 */

/**
 * @template {string} Text
 * @typedef {Typed<Text, 'variables'>} Variables
 */

/**
 * What a table needs of a connection to page through it.
 * @template T
 * @typedef {{nodes: T[], pageInfo: {hasNextPage: boolean, endCursor: string | null}}} Connection
 */

export {};
