// Slows the page's next answers to a chosen speed. The simulator is downloaded when one is first chosen.
import { isExpected } from '../common/link.js';
import type { Reroute, SeenChannel } from '../common/widget-options.js';
import type { Report, Trace, Transport } from '../generated/report.js';
import type { Profile } from '../simulate.js';

/** A profile's numbers may be as the user typed them. */
export type Choice = Trace | { [Field in keyof Profile]: Profile[Field] | string };

export type SimulationState =
  { is: 'off' | 'loading' | 'on' } | { is: 'refused'; field: string | undefined; problem: string };

const CANNOT_SLOW: Partial<Record<Transport, string>> = {
  xhr: 'It came by XMLHttpRequest',
  eventsource: 'It came by EventSource',
  websocket: 'It came over a WebSocket',
  manual: 'The page reported it with start()',
  screen: 'It came by no request that can be seen from the page',
};

export class Simulation {
  state: SimulationState = { is: 'off' };
  #slow: Reroute | undefined;
  /** When the chosen speed took effect, in milliseconds since 1970. */
  #since = 0;
  readonly #changed: () => void;
  readonly #assetsUrl: () => string | undefined;

  constructor(changed: () => void, assetsUrl: () => string | undefined) {
    this.#changed = changed;
    this.#assetsUrl = assetsUrl;
  }

  get active(): boolean {
    return this.#slow !== undefined;
  }

  reroute(inner: typeof fetch, channel: SeenChannel): typeof fetch {
    return this.#slow?.(inner, channel) ?? inner;
  }

  /** Why a report is of a real speed though it was asked for under a simulated one. */
  whyNotSlowed({ simulated, startedAt, request, tokens }: Report): string | undefined {
    if (!this.active || simulated || startedAt < this.#since || !tokens.answer) return undefined;
    const way = CANNOT_SLOW[request.transport];
    return way
      ? `${way}, and only fetch can be slowed.`
      : 'Its connection was already open, or it came as HTML, binary data or JSON documents that are not a stream.';
  }

  async start(choice: Choice): Promise<void> {
    const loading = { is: 'loading' } as const;
    const assetsUrl = this.#assetsUrl();
    this.#become(loading);
    try {
      const { preload, readSource, throttleFetch } = await import('../simulate.js');
      const source = readSource(choice);
      // Ahead of the request, so that the download is not part of the simulated wait.
      await preload({ assetsUrl });
      // Every fetch of the page comes by here, so on other routes a response must show that it is an answer.
      const slow: Reroute = (inner, channel) =>
        throttleFetch(inner, source, {
          assetsUrl,
          onlyAnswers: !isExpected(channel),
          // The session records whatever is fetched while it follows a Send.
          isAsked: () => channel.isRecorded === true,
        });
      if (this.state === loading) this.#become({ is: 'on' }, slow);
    } catch (error) {
      const { field, problem = 'The simulator did not load' } = error as { field?: string; problem?: string };
      if (this.state === loading) this.#become({ is: 'refused', field, problem });
    }
  }

  stop(): void {
    if (this.state.is !== 'off') this.#become({ is: 'off' });
  }

  #become(state: SimulationState, slow?: Reroute): void {
    this.state = state;
    this.#slow = slow;
    this.#since = Date.now();
    this.#changed();
  }
}
