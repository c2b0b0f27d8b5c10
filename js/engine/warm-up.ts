// A browser compiles each wasm function at its first call, which would be one long task as the first answer appears.
// So a made-up answer goes through a spare session while the page is idle, a little at a time.
import type { Tap } from '../common/link.js';
import { outsideZone } from '../common/zone.js';
import type { ChannelFact, Fact, Headers, Opening, PageState, Step } from '../generated/session.js';
import { pageStateOf } from './observations.js';
import { closeSession, openSession, recover } from './runtime.js';

const SENTENCES = ['This answer is made up. ', 'Nobody will ever see it.'];
const LONG_AFTER_MS = 60_000;
const TASK_MS = 2;

function madeUpFacts(page: PageState): Fact[] {
  const opening: Opening = {
    transport: 'fetch',
    url: '/',
    method: 'POST',
    interest: 'knownRoute',
    body: '{"messages":[]}',
    hasHeaders: true,
    isInAction: true,
    isStanding: false,
    settings: page.settings,
  };
  const headers: Headers = {
    status: 200,
    contentType: 'text/event-stream',
    contentLength: null,
    contentEncoding: null,
    isStream: true,
    isSimulated: false,
  };
  const position = { after: null, ancestors: [], isAside: false };
  const on = (fact: ChannelFact): Fact => ({ channel: [1, fact] });
  return [
    { page },
    'watching',
    { acted: ['control', 'Hello'] },
    { opened: [1, opening] },
    on({ headers }),
    ...SENTENCES.flatMap((text) => [
      on({ bytes: new TextEncoder().encode(`data: {"choices":[{"delta":{"content":"${text}"}}]}\n\n`) }),
      { frame: [{ place: 1, text, isInView: true, position }] },
    ]),
    on({ ended: 'closed' }),
  ];
}

/** It yields wherever a task may end. */
function* playAnswer(tap: Tap, onLost: () => void): Generator<void> {
  const session = openSession({ extract: () => undefined, describe: () => undefined }, onLost);
  function step(now: number): void {
    for (const update of (session.step(now, false) as Step).updates)
      if ('count' in update) session.counted(update.count[1], []);
  }
  let now = 0;
  for (const fact of madeUpFacts(pageStateOf(tap))) {
    yield;
    session.observe([[++now, fact]]);
    yield;
    step(now);
  }
  for (const later of [now + LONG_AFTER_MS, now + 2 * LONG_AFTER_MS]) {
    yield;
    step(later);
  }
  closeSession(session);
}

export function warmUp(tap: Tap): void {
  let isLost = false;
  const answer = playAnswer(tap, () => (isLost = true));
  function playSome(): void {
    if (isLost) return;
    try {
      const until = performance.now() + TASK_MS;
      while (performance.now() < until) if (answer.next().done) return;
      requestIdleCallback(playSome);
    } catch (error) {
      recover(error);
    }
  }
  outsideZone(() => globalThis.requestIdleCallback?.(playSome));
}
