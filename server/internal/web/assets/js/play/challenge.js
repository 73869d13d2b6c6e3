// A challenge's page: the score to beat and the live results, and never a question.

import { signInPanel } from '../account/join.js';
import { Session } from '../account/session.js';
import { leagueTerms, onEndOf } from '../api/league.js';
import { watch } from '../api/watch.js';
import { refresh } from '../router.js';
import { fill, h, userText } from '../ui/dom.js';
import { sentence } from '../ui/form.js';
import { counted, day } from '../ui/format.js';
import { Lamp } from '../ui/lamp.js';
import { hero, hint, noticePage, panel } from '../ui/layout.js';
import { roundLink } from '../ui/links.js';
import { SCORED } from './daily.js';
import { markGrid, marksOf, score } from './marks.js';
import { modeButton, starter } from './start.js';

/** @import { ContestedFragment as Challenge, ScoredFragment as Round } from '#generated' */

const CONTESTED = /* GraphQL */ `fragment Contested on Challenge { code length day results { number pseudonym score marks } }`;

const CHALLENGE = /* GraphQL */ `query OneChallenge($code: ID!) { challenge(code: $code) { length day results { score } } league { today } }`;
const LIVE = /* GraphQL */ `subscription LiveChallenge($code: ID!) { challenge(code: $code) { ...Contested } } ${CONTESTED}`;
const ATTEMPT = /* GraphQL */ `query OwnAttempt($code: ID!) { me { attempt(challenge: $code) { ...Scored } } } ${SCORED}`;
const OWN_RESULT = /* GraphQL */ `query OwnResult($code: ID!) { me { challengeResult(challenge: $code) { number } } }`;

/** @type {import('../router.js').Page} */
export async function challengePage({ id: code, signal }) {
  onEndOf('day', refresh, signal);
  const session = new Session(signal);
  const [account, terms] = await Promise.all([session.account(), leagueTerms()]);
  const [{ challenge, league }, own] = await Promise.all([session.request(CHALLENGE, { code }), account && session.request(ATTEMPT, { code })]);
  if (!challenge) return noticePage('No such challenge', 'Its link is incomplete, or its player has left.', h('a', { class: 'button', href: '#/play' }, 'Play the quiz'));

  const { length, day: date, results: [first] } = challenge;
  const title = `${first.score === length ? 'Match' : 'Beat'} ${first.score} of ${length}`;
  const from = h('span');
  const results = liveResults(account && session, code, (live) => {
    const name = live?.results[0].pseudonym;
    fill(from, 'A challenge', name && ' from ', name && userText(name));
  }, signal);
  const detail = date === league.today
    ? 'It is today’s daily, so you play your own, rated as ever.'
    : `${date ? `The daily of ${day(date)}` : `The same ${counted(length, 'question')}`}. You have one attempt, and it is not rated.`;
  return {
    title,
    content: [
      hero({ eyebrow: from, title, detail }),
      h('div', { class: 'stack' },
        account || terms.signUpOpen ? nextStep(session, code, own?.me?.attempt ?? null) : signInPanel(session, terms, false),
        results),
    ],
  };
}

/**
 * @param {Session} session
 * @param {string} code
 * @param {Round | null} attempt
 */
function nextStep(session, code, attempt) {
  if (attempt && !attempt.closed) return h('a', { class: 'button primary', href: roundLink(attempt.id) }, 'Resume your attempt');
  if (!attempt?.answers.length) return starter(session, { challenge: code }, modeButton('DUEL', 'Take the challenge', 'primary'));
  return h('p', { class: 'detail' }, `You got ${score(marksOf(attempt))}.`, h('a', { class: 'button', href: roundLink(attempt.id) }, 'See your answers'));
}

/**
 * A panel of a challenge's results, which follows them.
 * @param {Session | null} session Of the player whose own result is marked.
 * @param {string} code
 * @param {(challenge: Challenge | null) => void} onChange Gets null while the results are not known.
 * @param {AbortSignal} signal
 */
export function liveResults(session, code, onChange, signal) {
  const lamp = new Lamp('challenge');
  const list = h('ol', { class: 'results' });
  /** @type {Challenge | null} */
  let shown = null;
  /** @type {number | undefined} */
  let own;
  const draw = () => fill(list, shown?.results.map(({ number, pseudonym, score: right, marks }) => h('li', {},
    h('span', {}, pseudonym ? userText(pseudonym) : h('em', {}, `Player ${number}`), number === own && ' (you)', number === 1 && h('small', {}, ' challenger')),
    h('strong', {}, `${right}/${marks.length}`),
    markGrid(marks))));
  /** @param {Challenge | null} challenge */
  async function show(challenge) {
    shown = challenge;
    draw();
    onChange(challenge);
    // The numbers move up when a result goes, so the player's own is read again. If that fails, no row is marked.
    const reply = challenge && await session?.request(OWN_RESULT, { code }).catch(() => null);
    if (!challenge || shown !== challenge) return;
    const was = own;
    own = reply?.me?.challengeResult?.number;
    if (own !== was) draw();
  }
  show(null);
  watch({
    query: LIVE,
    variables: { code },
    onData: ({ challenge }) => (challenge ? show(challenge) : refresh()),
    onState: (state) => lamp.show(state, list),
    onStale: () => show(null),
    onRefused: (error) => fill(lamp.warning, sentence(error)),
  }, 'databaseAvailable', signal);
  return panel('Results', lamp.warning, list, hint(lamp.element, ' Guests and private players are not named.'));
}
