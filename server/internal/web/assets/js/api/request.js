// Queries and mutations over HTTP.

/** Relative, so that the pages also work behind a proxy that adds a path prefix. */
export const ENDPOINT = new URL('graphql', location.href);

const TIMEOUT_MS = 15_000;
const PASSING_CODES = ['UNREACHABLE', 'UNAVAILABLE', 'RATE_LIMITED', 'INTERNAL'];

/** An error from the API. Its code is the schema's `ErrorCode`, or UNREACHABLE when no answer came. */
export class ApiError extends Error {
  /** @param {{message: string, extensions?: {code?: string, field?: string}}} error */
  constructor({ message, extensions }) {
    super(message);
    this.code = extensions?.code ?? 'INTERNAL';
    this.field = extensions?.field;
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return PASSING_CODES.includes(this.code);
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/**
 * Sends one operation and returns its data, or throws its first error.
 * @param {string} query
 * @param {object} [variables]
 * @param {string | null} [token]
 * @returns {Promise<any>}
 */
export async function request(query, variables = {}, token = null) {
  const headers = new Headers({ 'Content-Type': 'application/json', Accept: 'application/graphql-response+json' });
  if (token) headers.set('Authorization', `Bearer ${token}`);
  const body = JSON.stringify({ query, variables });
  const reply = await fetch(ENDPOINT, { method: 'POST', headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.json())
    .catch(() => null);
  if (reply?.errors?.length) throw new ApiError(reply.errors[0]);
  if (!reply?.data) throw new ApiError({ message: 'The server cannot be reached.', extensions: { code: 'UNREACHABLE' } });
  return reply.data;
}
