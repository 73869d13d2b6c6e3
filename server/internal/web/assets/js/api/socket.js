// Subscriptions over one graphql-transport-ws socket, which reconnects for ever.
// It sends no token, so the server never refuses it for an expired one.

import { ApiError, ENDPOINT } from './request.js';

/** @import { Data, Variables } from './types.js' */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;
const HEARTBEAT_MS = 15_000;

/**
 * @template {string} Text
 * @typedef {object} Subscription
 * @property {Text} query
 * @property {Variables<Text>} variables Read again at each reconnection, so a stream can keep its cursor here.
 * @property {(data: Data<Text>) => void} next
 * @property {(error?: ApiError) => void} ended The server completed it, or refused it for good.
 * @property {() => void} [interrupted] Messages have stopped for now. It resumes by itself.
 */

/** @type {Map<string, Subscription<any>>} */
const subscriptions = new Map();
/** @type {WeakSet<object>} The subscriptions that met a temporary error and wait to be sent again. */
const resting = new WeakSet();
/** @type {WebSocket | null} The socket, once the server has acknowledged it. */
let ready = null;
let started = false;
let failures = 0;
let lastId = 0;

/**
 * Runs a subscription until `signal` aborts.
 * @template {string} Text
 * @param {Subscription<Text>} subscription
 * @param {AbortSignal} [signal]
 */
export function subscribe(subscription, signal) {
  if (signal?.aborted) return;
  const id = String(++lastId);
  subscriptions.set(id, subscription);
  signal?.addEventListener('abort', () => {
    if (subscriptions.delete(id)) send({ id, type: 'complete' });
  });
  start(id);
  if (!started) connect();
}

/** @param {object} message */
function send(message) {
  ready?.send(JSON.stringify(message));
}

/** @param {string} id */
function start(id) {
  const subscription = subscriptions.get(id);
  if (!subscription || resting.has(subscription)) return;
  send({ id, type: 'subscribe', payload: { query: subscription.query, variables: subscription.variables } });
}

function connect() {
  started = true;
  const socket = new WebSocket(ENDPOINT.href.replace(/^http/, 'ws'), 'graphql-transport-ws');
  let heard = true;

  // A connection that is lost silently, as when a laptop sleeps, never fires `close`.
  const heartbeat = setInterval(() => {
    if (!heard) return reconnect();
    heard = false;
    send({ type: 'ping' });
  }, HEARTBEAT_MS);

  function reconnect() {
    clearInterval(heartbeat);
    socket.onclose = socket.onmessage = ready = null;
    socket.close();
    for (const subscription of subscriptions.values()) subscription.interrupted?.();
    // The jitter spreads the clients out, so that they do not all reach a restarted server at once.
    const wait = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++);
    setTimeout(connect, wait * (0.5 + Math.random() / 2));
  }

  socket.onopen = () => socket.send(JSON.stringify({ type: 'connection_init' }));
  socket.onclose = reconnect;
  socket.onmessage = (event) => {
    heard = true;
    receive(socket, JSON.parse(event.data));
  };
}

/**
 * @param {WebSocket} socket
 * @param {{type: string, id: string, payload: any}} message
 */
function receive(socket, { type, id, payload }) {
  switch (type) {
    case 'connection_ack':
      ready = socket;
      for (const waiting of subscriptions.keys()) start(waiting);
      break;
    case 'ping':
      send({ type: 'pong' });
      break;
    case 'next':
      failures = 0;
      if (!payload.errors) {
        subscriptions.get(id)?.next(payload.data);
      } else {
        send({ id, type: 'complete' });
        end(id, new ApiError(payload.errors[0]));
      }
      break;
    case 'error':
      end(id, new ApiError(payload[0]));
      break;
    case 'complete':
      end(id);
      break;
  }
}

/**
 * @param {string} id
 * @param {ApiError} [error]
 */
function end(id, error) {
  const subscription = subscriptions.get(id);
  if (!subscription || resting.has(subscription)) return;
  if (!error?.temporary) {
    subscriptions.delete(id);
    subscription.ended(error);
    return;
  }
  subscription.interrupted?.();
  resting.add(subscription);
  setTimeout(() => {
    resting.delete(subscription);
    start(id);
  }, LONGEST_RETRY_MS);
}
