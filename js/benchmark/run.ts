// A benchmark from its plan to its result.
import type { Report } from '../generated/report.js';
import { analyze } from '../index.js';
import { summarize } from '../stats.js';
import { countTokens } from '../tokenizer.js';
import { browserQueue } from './browser-queue.js';
import { type Running, exchange } from './exchange.js';
import { explainDropped, inBrowser } from './explain-network.js';
import { explain } from './explain.js';
import { type Plan, planOf, runsAt } from './plan.js';
import { type Explanation, Problems } from './problems.js';
import { PromptUse } from './prompt-use.js';
import { promptSource } from './prompts.js';
import { rounds, sendUnderLoad } from './schedule.js';
import { describeSilence } from './silence.js';
import { labelledReports, labelsOf, stepsAt } from './steps.js';
import type { Target } from './target.js';
import type { BenchmarkOptions, BenchmarkResult, Load, Message, Progress, Step } from './types.js';
import { workloadProblems } from './workload-problems.js';

const ONE_AT_A_TIME: Load = { concurrency: 1, requestsPerSecond: null };
const WARMUP_ATTEMPTS = 3;
const SILENCE_CHECK_MS = 1000;
const LATE_MS = 250;
const BEHIND_SCHEDULE: Explanation = {
  code: 'behind-schedule',
  message: `Requests started over ${LATE_MS} ms late, so the load was not the even rate asked for. Keep the tab in front and the machine idle.`,
};
const WARMUP_FAILED: Explanation = {
  code: 'warmup-failed',
  message: 'The warm-up got no answer, so no further request was sent.',
};
const NEW_PROMPT: Explanation = {
  code: 'cache-miss',
  message: 'The prompt was new to this endpoint, so its cache was cold. Warm up once for each prompt.',
};

/** What the run is doing. */
interface Activity {
  stage: Progress['stage'];
  target: Target;
  load: Load;
}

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
  private readonly problems = new Problems();
  private readonly reports: Report[] = [];
  private readonly promptOf: (nth: number) => Message[];
  private readonly promptUse: PromptUse;
  /** The endpoints that have given a response of any kind, and those that have given an answer. */
  private readonly responding = new Set<Target>();
  private readonly answering = new Set<Target>();
  /** The endpoints that have not been left out. */
  private targets: Target[];
  private activity: Activity | undefined;
  private silence: string | null = null;
  private total: number;
  private done = 0;
  private failures = 0;
  /** What the caller's own `request` threw. */
  private fault?: { error: unknown };

  constructor(
    private readonly plan: Plan,
    private readonly options: BenchmarkOptions,
  ) {
    this.promptOf = promptSource(plan.workload, options.prompts);
    this.targets = plan.targets;
    this.total = plan.targets.length * plan.requestsEach;
    this.promptUse = new PromptUse(plan.workload);
  }

  stop(): void {
    this.stopper.abort();
    for (const request of this.running) request.cancel();
  }

  async toEnd(): Promise<BenchmarkResult> {
    const { targets, loads, workload } = this.plan;
    const [startedAt, clockAtStart] = [Date.now(), performance.now()];
    for (const target of targets) await this.warmUp(target);
    const steps: Step[] = [];
    let firstPrompt = 0;
    for (const load of loads) {
      steps.push(...(await this.measureAt(load, firstPrompt)));
      firstPrompt += runsAt(load, workload);
    }
    if (this.fault && this.reports.length === 0) throw this.fault.error;
    if (this.fault) console.error(this.fault.error);

    return {
      schema: 1,
      startedAt,
      durationMs: Math.round(performance.now() - clockAtStart),
      stopped: this.stopper.signal.aborted,
      runtime: inBrowser() ? 'browser' : 'node',
      workload: this.promptUse.workload(),
      endpoints: targets.map(({ name, api, address, endpoint }) => ({
        name,
        api,
        url: address,
        model: endpoint.model?.trim() || null,
      })),
      steps,
      reports: this.reports.sort((a, b) => a.startedAt - b.startedAt),
      problems: this.problems.list(),
    };
  }

  private async warmUp(target: Target): Promise<void> {
    const { warmup } = this.plan.workload;
    const attempts = Math.min(warmup, WARMUP_ATTEMPTS);
    const activity: Activity = { stage: 'warmup', target, load: ONE_AT_A_TIME };
    await this.sendRound(activity, 0, attempts);
    if (attempts === 0 || this.stopper.signal.aborted) return;
    if (this.answering.has(target)) return this.sendRound(activity, attempts, warmup - attempts);
    this.problems.add(target.name, WARMUP_FAILED, attempts);
    this.targets = this.targets.filter((other) => other !== target);
    this.total -= this.plan.requestsEach - attempts;
  }

  private async measureAt(load: Load, firstPrompt: number): Promise<Step[]> {
    const { workload } = this.plan;
    for (const { target, first, count } of rounds(this.targets, load, runsAt(load, workload))) {
      await this.sendRound({ stage: 'measuring', target, load }, firstPrompt + first, count);
    }
    const names = this.targets.map(({ name }) => name);
    const steps = await stepsAt(load, names, this.reports, this.options.assetsUrl);
    for (const step of steps) {
      const target = this.targets[names.indexOf(step.endpoint)] as Target;
      const reports = labelledReports(this.reports, step);
      const others = steps.filter((other) => other !== step);
      for (const found of [
        browserQueue(target, reports),
        ...workloadProblems(reports, workload, step, others),
      ]) {
        if (found?.count) this.problems.add(target.name, found, found.count);
      }
    }
    return steps;
  }

  private async sendRound(activity: Activity, first: number, count: number): Promise<void> {
    if (count === 0 || this.stopper.signal.aborted) return;
    const { stage, target, load } = activity;
    const last = this.activity;
    this.activity = activity;
    // Said before the first request, so that a hang shows under the name of the endpoint that hangs.
    if (last?.target !== target || last.load !== load || last.stage !== stage)
      this.showProgress(activity, null);

    const watch = setInterval(() => {
      if (this.silence !== this.describeSilence(target)) this.showProgress(activity, null);
    }, SILENCE_CHECK_MS);
    const pending: Promise<void>[] = [];
    await sendUnderLoad(load, count, this.stopper.signal, async (index, lateMs) => {
      if (lateMs > LATE_MS) this.problems.add(target.name, BEHIND_SCHEDULE);
      const request = this.send(activity, first + index);
      if (!request) return;
      pending.push(this.record(activity, first + index, request));
      if (await request.ended) this.promptUse.noteAccepted(target, first + index);
    }).finally(() => clearInterval(watch));
    await Promise.all(pending);
  }

  private send({ target, load }: Activity, nth: number): Running | undefined {
    try {
      return exchange(target, target.request(this.promptOf(nth)), {
        labels: labelsOf(target.name, load),
        timeoutMs: this.plan.workload.timeoutMs,
        assetsUrl: this.options.assetsUrl,
      });
    } catch (error) {
      this.fault ??= { error };
      this.stop();
      return undefined;
    }
  }

  private async record(activity: Activity, nth: number, request: Running): Promise<void> {
    const { stage, target } = activity;
    const { workload } = this.plan;
    const isRepeat = this.promptUse.isRepeat(target, nth);
    this.running.add(request);
    const seen = await request.finished;
    this.running.delete(request);
    if (seen.cancelled) return;

    const { report, status, errorBody } = seen;
    if (status && errorBody) safely(() => this.options.onErrorBody?.(target.name, status, errorBody));
    if (status !== null) this.responding.add(target);
    const failure = await explain(target, seen, workload, this.responding.has(target));
    if (failure) {
      this.problems.add(target.name, failure);
      this.failures += 1;
    } else this.answering.add(target);
    // The drop may have come before the first response.
    if (this.responding.has(target)) this.problems.correct(target.name, 'cors', explainDropped(target));
    if (report && stage === 'measuring') {
      this.reports.push(report);
      this.promptUse.noteMeasured(nth, isRepeat);
      if (workload.cache === 'warm' && !isRepeat && !failure) this.problems.add(target.name, NEW_PROMPT);
    }
    this.done += 1;
    this.showProgress(activity, report);
  }

  private describeSilence(target: Target): string | null {
    return describeSilence(target, this.running, this.plan.workload.timeoutMs);
  }

  private showProgress({ stage, target, load }: Activity, report: Report | null): void {
    this.silence = this.describeSilence(target);
    const { done, total, failures, silence } = this;
    const problems = this.problems.list();
    const progress = {
      stage,
      endpoint: target.name,
      ...load,
      done,
      total,
      failures,
      report,
      problems,
      silence,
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
