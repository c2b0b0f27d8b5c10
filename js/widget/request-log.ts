// What the widget has heard on this page, and which of it is on show.
import type { LiveState, Report } from '../generated/report.js';
import { mayBeReply, roleOf } from '../overlay/subject.js';

const MAX_REPORTS = 200;
/** Traces are nearly all of a report's memory, and one may hold ten thousand entries. */
const MAX_TRACE_ENTRIES = 200_000;
const MAX_SAMPLES = 400;
/** Figures that change faster cannot be read, and each change costs the page a layout. */
const LIVE_INTERVAL_MS = 500;
/** Updates come four times a second. A stream that falls silent is in a hidden tab, or has lost its report. */
const FORGET_AFTER_MS = 5000;

export interface Entry {
  /** Counts the page's requests from 1, and stays the same as old ones are dropped. */
  number: number;
  report: Report;
  /** Why it came at its real speed, though a simulation was on. */
  notSlowed?: string;
}

export interface Running {
  live: LiveState;
  heardAt: number;
  samples: [atMs: number, tokens: number][];
}

const traceEntries = ({ report: { trace } }: Entry): number => trace.chunks.length + trace.painted.length;

const askedAt = ({ report }: Entry): number => report.startedAt + (report.timing.userActionMs ?? 0);

export class RequestLog {
  /** Oldest first. The array is replaced when it changes, so a view can tell by identity. */
  entries: readonly Entry[] = [];
  /** What was seen of a Send that gave no report, until an answer comes. */
  unanswered: string | undefined;
  #running = new Map<string, Running>();
  #picked: Entry | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Of the streams that may be a reply, the one that has reached the screen, or else the newest. */
  get running(): Running | undefined {
    const all = [...this.#running.values()].filter(({ live }) => mayBeReply(live));
    const open = all.filter(({ live }) => live.stage !== 'ended');
    const reply = all.findLast(({ live }) => live.role === 'reply');
    return reply ?? open.findLast(({ live }) => live.firstVisibleMs !== null) ?? open.at(-1) ?? all.at(-1);
  }

  /**
   * The newest turn's reply, or else that turn's last request. A late report of an earlier turn changes nothing,
   * and a Send that gave no report leaves none.
   */
  get latest(): Entry | undefined {
    if (this.unanswered !== undefined) return undefined;
    const newest = this.entries.toSorted((a, b) => askedAt(a) - askedAt(b)).at(-1);
    const turn = newest?.report.turn;
    const requests = turn ? this.entries.filter(({ report }) => report.turn?.id === turn.id) : [];
    return (
      requests.findLast(({ report }) => roleOf(report) === 'reply') ??
      requests.findLast(({ report }) => mayBeReply(report)) ??
      newest
    );
  }

  /** What the panel shows: the user's pick from the history, until the next stream begins. */
  get shown(): Entry | Running | undefined {
    return this.#picked ?? this.running ?? this.latest;
  }

  pick(entry: Entry): void {
    this.#picked = entry;
    this.#changed();
  }

  explain(unanswered: string): void {
    this.unanswered = unanswered;
    this.#picked = undefined;
    this.#changed();
  }

  progress(live: LiveState): void {
    const running = this.#running.get(live.id);
    const heardAt = performance.now();
    if (live.stage === 'dropped') this.#running.delete(live.id);
    else if (running) Object.assign(running, { live, heardAt });
    else {
      this.#running.set(live.id, { live, heardAt, samples: [] });
      if (mayBeReply(live)) this.#picked = undefined;
    }
    this.#schedule();
  }

  add(report: Report, notSlowed?: string): Entry {
    this.#running.delete(report.id);
    if (mayBeReply(report)) this.unanswered = undefined;
    const added = { number: (this.entries.at(-1)?.number ?? 0) + 1, report, notSlowed };
    const entries = [...this.entries, added];
    let size = entries.reduce((sum, entry) => sum + traceEntries(entry), 0);
    while (entries.length > MAX_REPORTS || (size > MAX_TRACE_ENTRIES && entries.length > 1)) {
      size -= traceEntries(entries.shift() as Entry);
    }
    this.entries = entries;
    this.#changed();
    return added;
  }

  forgetRunning(): void {
    this.#running.clear();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => this.#tick(), LIVE_INTERVAL_MS);
  }

  #tick(): void {
    this.#timer = undefined;
    for (const [id, running] of this.#running) {
      if (performance.now() - running.heardAt > FORGET_AFTER_MS) this.#running.delete(id);
      if (running.samples.length >= MAX_SAMPLES) running.samples = running.samples.filter((_, at) => at % 2);
      running.samples.push([running.live.elapsedMs, running.live.estimatedTokens]);
    }
    if (this.#running.size > 0) this.#schedule();
    this.#changed();
  }
}
