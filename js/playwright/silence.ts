// Notes what a page has done since the last click or Enter, in order to say why no reply came.
import type { Page, Request } from 'playwright-core';
import { faultOf } from '../gate.js';
import type { Report } from '../generated/report.js';
import { describeOutcome, formatMs } from '../views.js';
import type { News } from './messages.js';

/** Word of an action can arrive after that of the request which it caused. */
const LATE_WORD_MS = 250;
const MOST_EVENTS = 200;
const LISTED = 8;

interface Event {
  at: number;
  /** The later a kind is in this list, the less it says of the cause. */
  kind: (typeof KINDS)[number];
  text: string;
}

const KINDS = ['left', 'failed', 'unanswered', 'report', 'sent', 'detail', 'answered'] as const;

/** Without its query, which may hold a key or the prompt. */
const addressOf = (url: string): string => url.replace(/[?#].*/s, '');

function reportEvent(report: Report): [Event['kind'], string] {
  const source = report.request.url ?? 'the page';
  if (report.turn?.role === 'aside') return ['report', `${source} gave only an aside, such as a title.`];
  const failure = describeOutcome(report);
  if (failure) return ['failed', `the answer from ${source} did not finish: ${failure}.`];
  if (report.turn?.role === 'step' || report.toolCalls > 0)
    return ['report', `${source} gave a step, such as a tool call, that led to no reply.`];
  return ['report', `${source} answered, but ${faultOf(report) ?? 'not to a click or an Enter.'}`];
}

export class Silence {
  readonly #page: Page;
  readonly #requests = new WeakMap<Request, Event>();
  #events: Event[] = [];
  #hasLoaded = false;
  #actedAt: number | undefined;
  #hasCrashed = false;

  constructor(page: Page) {
    this.#page = page;
    page.on('crash', () => (this.#hasCrashed = true));
    page.on('pageerror', ({ message }) => this.#add('detail', `The page threw: ${message}`));
    page.on('console', (line) => line.text().startsWith('streamgauge') && this.#add('detail', line.text()));
    page.on('domcontentloaded', () =>
      this.#add('left', `the page loaded ${addressOf(page.url())} in its place before it had answered.`),
    );
    page.on('websocket', (socket) =>
      socket.on('framesent', () =>
        this.#add('sent', `a message was sent to ${addressOf(socket.url())}, and no answer was shown.`),
      ),
    );
    page.on('request', (request) => this.#note(request, 'unanswered', 'was sent, and got no response'));
    page.on('requestfailed', (request) => {
      // Chromium also calls a stream aborted that the page has read to its end.
      if (this.#requests.get(request)?.kind === 'unanswered')
        this.#note(request, 'failed', `failed (${request.failure()?.errorText})`);
    });
    page.on('response', (response) =>
      this.#note(
        response.request(),
        response.status() < 400 ? 'answered' : 'failed',
        `gave HTTP ${response.status()}`,
      ),
    );
  }

  /** No reply can come any more. */
  get isFinal(): boolean {
    return this.#hasCrashed || this.#page.isClosed();
  }

  hear(news: News): void {
    if (news === 'loaded') this.#hasLoaded = true;
    else if (news === 'acted') this.#actedAt = performance.now();
    else if ('note' in news) this.#add('detail', news.note);
    else this.#add(...reportEvent(news.report));
  }

  /** The first line is the cause. Only the later ones quote the page's console. */
  explain(waitedMs: number, isHung: boolean): string {
    if (this.#hasCrashed) return 'the page crashed before it had answered. It may have run out of memory.';
    if (this.#page.isClosed()) return 'the page was closed before it had answered.';
    if (!this.#hasLoaded) return 'no page has loaded since measure(page). Call that before page.goto.';
    if (isHung) return 'the page stopped responding before it had answered. Look for an endless loop.';
    const lead = `no reply came in ${formatMs(waitedMs)}:`;
    const actedAt = this.#actedAt;
    if (actedAt === undefined) return `${lead} nothing was sent, by a click or by Enter.`;

    const events = this.#events
      .filter(({ at, kind }) => kind === 'detail' || at > actedAt - (kind === 'left' ? 0 : LATE_WORD_MS))
      .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    const [first] = events;
    const isCause = first && first.kind !== 'detail' && first.kind !== 'answered';
    const cause = isCause
      ? events.shift()?.text
      : events.some(({ kind }) => kind === 'answered')
        ? 'the page’s requests got responses, but it showed no answer.'
        : 'the page made no request, and showed no answer.';
    const details = [...new Set(events.map(({ text }) => `  ${text.slice(0, 300)}`))];
    return [`${lead} ${cause}`, ...details.slice(0, LISTED)].join('\n');
  }

  #add(kind: Event['kind'], text: string): Event {
    const event = { at: performance.now(), kind, text };
    this.#events = [...this.#events.slice(-MOST_EVENTS), event];
    return event;
  }

  #note(request: Request, kind: Event['kind'], fate: string): void {
    if (!['fetch', 'xhr', 'eventsource'].includes(request.resourceType())) return;
    const text = `${request.method()} ${addressOf(request.url())} ${fate}.`;
    this.#requests.set(
      request,
      Object.assign(this.#requests.get(request) ?? this.#add(kind, text), { kind, text }),
    );
  }
}
