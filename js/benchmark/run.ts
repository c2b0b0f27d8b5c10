// A benchmark from its plan to its result.
import type { Report } from '../generated/report.js';
import { analyze } from '../index.js';
import { compare, summarize } from '../stats.js';
import { countTokens } from '../tokenizer.js';
import { doubts } from './doubts.js';
import { type Running, exchange } from './exchange.js';
import { type Explanation, explain, inBrowser } from './explain.js';
import { type Plan, planOf, runsAt } from './plan.js';
import { promptSource } from './prompts.js';
import { drive, rounds } from './schedule.js';
import type { Target } from './target.js';
import type { BenchmarkOptions, BenchmarkResult, Load, Message, Problem, Progress, Step } from './types.js';

const ONE_AT_A_TIME: Load = { concurrency: 1, requestsPerSecond: null };
const LATE_MS = 250;
const BEHIND_SCHEDULE: Explanation = {
  code: 'behind-schedule',
  message: `Requests started over ${LATE_MS} ms late, so the load was not the even rate asked for. Keep the tab in front and the machine idle.`,
};

/** A throwing callback must not cost a run that has been paid for. */
function safely(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    console.error(error);
  }
}

class Run {
  private readonly stopper = new AbortController();
  private readonly running = new Set<Running>();
  private readonly problems = new Map<string, Problem>();
  private readonly promptOf: (nth: number) => Message[];
  private done = 0;
  private failures = 0;
  /** What the caller's own `request` threw. */
  private fault?: { error: unknown };

  constructor(
    private readonly plan: Plan,
    private readonly options: BenchmarkOptions,
  ) {
    this.promptOf = promptSource(plan.workload, options.prompts);
  }

  stop(): void {
    this.stopper.abort();
    for (const request of this.running) request.cancel();
  }

  async toEnd(): Promise<BenchmarkResult> {
    const { workload, targets, loads } = this.plan;
    const [startedAt, clockAtStart] = [Date.now(), performance.now()];
    const [first, firstLoad] = [targets[0] as Target, workload.warmup ? ONE_AT_A_TIME : (loads[0] as Load)];
    this.tell(workload.warmup ? 'warmup' : 'measuring', first, firstLoad, null);
    await this.measure('warmup', ONE_AT_A_TIME, workload.warmup);

    const steps: Step[] = [];
    let reports: Report[] = [];
    for (const load of loads) {
      const byTarget = await this.measure('measuring', load, runsAt(load, workload));
      steps.push(...(await this.stepsOf(load, byTarget)));
      reports = reports.concat(...byTarget.values());
    }
    if (this.fault && reports.length === 0) throw this.fault.error;
    if (this.fault) console.error(this.fault.error);

    return {
      schema: 1,
      startedAt,
      durationMs: Math.round(performance.now() - clockAtStart),
      stopped: this.stopper.signal.aborted,
      runtime: inBrowser() ? 'browser' : 'node',
      workload,
      endpoints: targets.map(({ name, api, url, endpoint }) => ({
        name,
        api,
        url: url.origin + url.pathname,
        model: endpoint.model?.trim() || null,
      })),
      steps,
      reports: reports.sort((a, b) => a.startedAt - b.startedAt),
      problems: [...this.problems.values()],
    };
  }

  private async measure(stage: Progress['stage'], load: Load, runs: number): Promise<Map<Target, Report[]>> {
    const byTarget = new Map(this.plan.targets.map((target) => [target, [] as Report[]]));
    for (const { target, first, count } of rounds(this.plan.targets, load, runs)) {
      const pending: Promise<unknown>[] = [];
      await drive(load, count, this.stopper.signal, async (index, lateMs) => {
        if (lateMs > LATE_MS) this.note(target, BEHIND_SCHEDULE);
        const request = this.send(target, load, first + index);
        if (!request) return;
        pending.push(
          this.settle(stage, target, load, request).then(
            (report) => report && byTarget.get(target)?.push(report),
          ),
        );
        await request.ended;
      });
      await Promise.all(pending);
    }
    return byTarget;
  }

  private send(target: Target, { concurrency, requestsPerSecond }: Load, nth: number): Running | undefined {
    const labels: Record<string, string> = { endpoint: target.name };
    labels[concurrency ? 'concurrency' : 'requestsPerSecond'] = `${concurrency ?? requestsPerSecond}`;
    const { timeoutMs } = this.plan.workload;
    try {
      return exchange(target, target.request(this.promptOf(nth)), {
        labels,
        timeoutMs,
        assetsUrl: this.options.assetsUrl,
      });
    } catch (error) {
      this.fault ??= { error };
      this.stop();
      return undefined;
    }
  }

  private async settle(
    stage: Progress['stage'],
    target: Target,
    load: Load,
    request: Running,
  ): Promise<Report | null> {
    this.running.add(request);
    const seen = await request.finished;
    this.running.delete(request);
    const { report, status, errorBody } = seen;
    if (status && errorBody) safely(() => this.options.onErrorBody?.(target.name, status, errorBody));
    const explanation = await explain(target, seen, this.plan.workload);
    if (explanation) this.note(target, explanation);
    this.done += 1;
    if (!report || report.outcome === 'error' || report.outcome === 'truncated') this.failures += 1;
    this.tell(stage, target, load, report);
    return report;
  }

  private async stepsOf(load: Load, byTarget: Map<Target, Report[]>): Promise<Step[]> {
    // A simulated endpoint's failures carry no mark of the simulator, and must not push out its successes.
    const options = { assetsUrl: this.options.assetsUrl, includeSimulated: true };
    const [baseline = []] = byTarget.values();
    const steps: Step[] = [];
    for (const [target, reports] of byTarget) {
      if (reports.length === 0) continue;
      for (const doubt of doubts(target, reports, this.plan.workload)) this.note(target, doubt, doubt.count);
      const isComparable = reports !== baseline && baseline.length > 0;
      const comparison = isComparable ? await compare(baseline, reports, options) : null;
      steps.push({ endpoint: target.name, ...load, summary: await summarize(reports, options), comparison });
    }
    return steps;
  }

  private note({ name }: Target, { code, message }: Explanation, count = 1): void {
    // Messages that differ only in a figure, such as the wait asked for, are one problem.
    const key = `${code} ${message.slice(0, 40)} ${name}`;
    this.problems.set(key, {
      code,
      endpoint: name,
      message,
      count: count + (this.problems.get(key)?.count ?? 0),
    });
  }

  private tell(stage: Progress['stage'], { name }: Target, load: Load, report: Report | null): void {
    const { done, failures } = this;
    const problems = [...this.problems.values()];
    const progress = {
      stage,
      endpoint: name,
      ...load,
      done,
      total: this.plan.total,
      failures,
      report,
      problems,
    };
    safely(() => this.options.onProgress?.(progress));
  }
}

/** Loaded first, so that no download competes with a request, and none can fail once requests have been paid for. */
function loadWasm(assetsUrl?: string): Promise<unknown> {
  const nothing = { status: 200, contentType: 'text/plain', headersAtMs: 0, endAtMs: 0, chunks: [] };
  return Promise.all([
    analyze(nothing, { assetsUrl, tokenizer: 'estimate' }),
    countTokens('warm', assetsUrl),
    summarize([], { assetsUrl }),
  ]);
}

/** Measures one or more endpoints under load. It never retries, and resolves with what it has when stopped. */
export async function benchmark(options: BenchmarkOptions): Promise<BenchmarkResult> {
  const run = new Run(planOf(options), options);
  const { signal } = options;
  const stop = () => run.stop();
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  try {
    await loadWasm(options.assetsUrl);
    return await run.toEnd();
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}
