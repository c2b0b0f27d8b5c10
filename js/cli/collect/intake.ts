// `POST /collect`, which is open to anyone.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../exit.js';
import { sendText } from '../listen.js';
import { printProgress } from '../output/terminal.js';
import { senderOf } from './access.js';
import { readEntries } from './entries.js';
import { BODY_BYTES, BODY_LINES, PENDING_BYTES, RATE_WINDOW_S } from './limits.js';
import type { Metrics, Refusal } from './metrics.js';
import { Rates } from './rates.js';
import type { Store } from './store.js';

const WARNING_GAP_MS = 60_000;
const ANSWERS: Record<Refusal, [status: number, reason: string]> = {
  'too-large': [413, `A post may have ${BODY_BYTES >> 20} MiB, in ${BODY_LINES} lines.`],
  'too-fast': [429, 'Too many reports have come. Send these again later.'],
  busy: [503, 'Too many posts are waiting. Send this one again later.'],
  'not-written': [507, 'The reports could not be written.'],
};

export class Intake {
  readonly #rates = new Rates();
  readonly #warnedAt = new Map<string, number>();
  #pendingBytes = 0;

  constructor(
    readonly store: Store,
    readonly metrics: Metrics,
  ) {}

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // The tag needs none of this. It is for a page that posts by itself, or that is cross-origin isolated.
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', 'content-type');
    response.setHeader('cross-origin-resource-policy', 'cross-origin');
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();
    if (request.method !== 'POST')
      return sendText(response.setHeader('allow', 'POST'), 405, 'Post reports here, one a line.');

    const refusal = await this.#take(request, response);
    if (!refusal) return;
    this.metrics.refusals.inc({ reason: refusal });
    if (refusal !== 'not-written') this.#warn(refusal, `a post was refused. ${ANSWERS[refusal][1]}`);
    if (refusal !== 'too-large') response.setHeader('retry-after', RATE_WINDOW_S);
    // What is left of the body is discarded as it comes. To hang up would hide the answer from many clients.
    request.resume();
    sendText(response, ...ANSWERS[refusal]);
  }

  async #take(request: IncomingMessage, response: ServerResponse): Promise<Refusal | undefined> {
    if (Number(request.headers['content-length']) > BODY_BYTES) return 'too-large';
    const sender = senderOf(request);
    if (!this.#rates.take(sender, 1)) return 'too-fast';
    const pieces: Buffer[] = [];
    let bytes = 0;
    try {
      for await (const piece of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        pieces.push(piece);
        this.#pendingBytes += piece.length;
        if ((bytes += piece.length) > BODY_BYTES) return 'too-large';
        if (this.#pendingBytes > PENDING_BYTES) return 'busy';
      }
      const lines = new TextDecoder().decode(Buffer.concat(pieces)).match(/\S[^\r\n]*/g) ?? [];
      if (lines.length > BODY_LINES) return 'too-large';
      if (lines.length > 1 && !this.#rates.take(sender, lines.length - 1)) return 'too-fast';
      return await this.#keep(lines, response);
    } finally {
      this.#pendingBytes -= bytes;
    }
  }

  async #keep(lines: string[], response: ServerResponse): Promise<Refusal | undefined> {
    const { entries, problems } = readEntries(lines);
    const stored = await this.store.add(entries).catch((error: unknown) => {
      this.#warn('not-written', `reports could not be written: ${messageOf(error)}`);
    });
    if (!stored) return 'not-written';
    for (const entry of stored) this.metrics.record(entry);
    const counts = {
      stored: stored.length,
      duplicate: entries.length - stored.length,
      dropped: problems.length,
    };
    for (const [result, count] of Object.entries(counts)) this.metrics.lines.inc({ result }, count);
    const [problem] = problems;
    if (problem) this.#warn('dropped', `a line was dropped: ${problem}`);
    // Dropped lines get no error status, at which a browser would send the whole batch again.
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`${JSON.stringify({ ...counts, problem })}\n`);
  }

  /** Anyone can cause these, so each kind is printed at most once a minute. */
  #warn(kind: string, message: string): void {
    if (performance.now() - (this.#warnedAt.get(kind) ?? -Infinity) < WARNING_GAP_MS) return;
    this.#warnedAt.set(kind, performance.now());
    printProgress(`warning: ${message.replaceAll('\n', ' ')}`);
  }
}
