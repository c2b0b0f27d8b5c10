// What Prometheus reads. src/stats decides which reports count towards each figure.
import { Counter, Histogram, Registry, collectDefaultMetrics } from 'prom-client';
import type { FindingCode } from 'streamgauge';
import type { ReportEntry } from './entries.js';
import { COMBINATIONS, IDLE_MS } from './limits.js';

// 0.3, 0.6 and 1 are the edges of the ratings.
const SECONDS = [0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10, 20, 40, 80];
const TOKENS_A_SECOND = [5, 10, 15, 20, 30, 45, 60, 80, 100, 150, 200, 300, 500, 1000, 3000];
const REFUSALS = ['too-large', 'too-fast', 'busy', 'not-written'] as const;
export type Refusal = (typeof REFUSALS)[number];

type Labels = Record<string, string>;

interface Combination {
  labels: Labels;
  findings: Set<FindingCode>;
  seenAt: number;
}

/** Prometheus allows fewer characters in a label's name than a report does. */
export const metricLabel = (name: string): string => name.replace(/\W|^(?=\d)/g, '_');

export class Metrics {
  readonly registry = new Registry();
  readonly lines = this.#counter('collector_lines', 'Lines that were posted, by what became of them', [
    'result',
  ]);
  readonly refusals = this.#counter('collector_refusals', 'Posts that were refused whole', ['reason']);
  readonly #histograms;
  readonly #counters;
  readonly #findings;
  /** The one that has been idle longest is first. */
  readonly #combinations = new Map<string, Combination>();
  readonly #other: Combination;

  /** `labelNames` are the labels of a report that the metrics have, beside the model. */
  constructor(readonly labelNames: string[]) {
    const names = ['model', ...labelNames.map(metricLabel)];
    const histogram = (name: string, help: string, buckets: number[]): Histogram =>
      new Histogram({
        name: `streamgauge_${name}`,
        help,
        buckets,
        labelNames: names,
        registers: [this.registry],
      });
    this.#histograms = {
      visible: histogram('visible_latency_seconds', 'From Send to the first answer text on screen', SECONDS),
      first: histogram('time_to_first_token_seconds', 'From the request to the first output', SECONDS),
      rate: histogram(
        'output_tokens_per_second',
        'Per request, without the time to first token',
        TOKENS_A_SECOND,
      ),
    };
    this.#counters = {
      requests: this.#counter('requests', 'Requests, however they ended', names),
      replies: this.#counter('replies', 'Requests whose text is the reply of a turn', names),
      failures: this.#counter('failures', 'Requests that ended in an error or were cut short', names),
      gaveUp: this.#counter(
        'gave_up',
        'Requests that the user stopped or left before any answer text',
        names,
      ),
    };
    this.#findings = this.#counter('findings', 'Replies with each finding', [...names, 'code']);
    const labels = Object.fromEntries(names.map((name) => [name, '(other)']));
    this.#other = { labels, findings: new Set(), seenAt: 0 };
    for (const result of ['stored', 'duplicate', 'dropped']) this.lines.inc({ result }, 0);
    for (const reason of REFUSALS) this.refusals.inc({ reason }, 0);
    collectDefaultMetrics({ register: this.registry });
  }

  record({ report, figures }: ReportEntry): void {
    if (report.simulated) return;
    const ownLabel = (name: string) => (Object.hasOwn(report.labels, name) ? report.labels[name] : undefined);
    const { labels, findings } = this.#combinationOf([figures.model, ...this.labelNames.map(ownLabel)]);
    const { visible, first, rate } = this.#histograms;
    if (figures.visibleLatencyMs !== null) visible.observe(labels, figures.visibleLatencyMs / 1000);
    if (figures.firstOutputMs !== null) first.observe(labels, figures.firstOutputMs / 1000);
    if (figures.tokensPerSecond !== null) rate.observe(labels, figures.tokensPerSecond);
    // Adding zero makes the series exist, so that Prometheus sees its first rise.
    this.#counters.requests.inc(labels);
    this.#counters.replies.inc(labels, Number(figures.isReply));
    this.#counters.failures.inc(labels, Number(figures.failed));
    this.#counters.gaveUp.inc(labels, Number(figures.gaveUp));
    for (const code of figures.findings) {
      findings.add(code);
      this.#findings.inc({ ...labels, code });
    }
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `streamgauge_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  #combinationOf(values: (string | undefined)[]): Combination {
    const now = performance.now();
    // A lone surrogate is written as U+FFFD, so two values that differ only there would repeat a series.
    const texts = values.map((value) => (value ?? '').replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd'));
    const key = JSON.stringify(texts);
    let combination = this.#combinations.get(key);
    if (!combination) {
      if (this.#combinations.size >= COMBINATIONS && !this.#removeIdle(now)) return this.#other;
      const labels = Object.keys(this.#other.labels).map((name, index) => [name, texts[index]]);
      combination = { labels: Object.fromEntries(labels) as Labels, findings: new Set(), seenAt: now };
    }
    combination.seenAt = now;
    this.#combinations.delete(key);
    this.#combinations.set(key, combination);
    return combination;
  }

  #removeIdle(now: number): boolean {
    const [key, { labels, findings, seenAt }] = this.#combinations.entries().next().value as [
      string,
      Combination,
    ];
    if (now - seenAt < IDLE_MS) return false;
    for (const metric of Object.values({ ...this.#histograms, ...this.#counters })) metric.remove(labels);
    for (const code of findings) this.#findings.remove({ ...labels, code });
    return this.#combinations.delete(key);
  }
}
