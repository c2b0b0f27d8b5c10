// OpenTelemetry spans: one for each turn, with its answers under it, and their phases under them.
import type { SavedReport } from '../common/saved.js';
import { traceOf } from '../common/trace-parent.js';
import { outsideZone } from '../common/zone.js';
import { hasFailed } from './attributes.js';
import { flushQuietly, watchLeaving } from './leaving.js';
import { answerAttributes, findingAttributes, turnAttributes } from './span-attributes.js';
import { type Stretch, endOf, finishOf, isReply, precedesRequest, stretchesOf } from './timeline.js';
import { KIND_CLIENT, KIND_INTERNAL, STATUS_ERROR, under, underRemote } from './tracer.js';
import type { Span, Tracer, TracerProvider } from './tracer.js';

export interface SpanOptions {
  /** `gen_ai.provider.name`. By default it is told from the host, or else from the stream's format. */
  provider?: string;
  /** Called when the page is hidden or closing, after the last spans have ended. A TracerProvider is flushed without it. */
  flush?: () => unknown;
  /** Also trace the simulator's reports, marked with `streamgauge.simulated`. */
  includeSimulated?: boolean;
}

interface Turn {
  span?: Span;
  /** The answer that the span will end with. Unset once it has ended. */
  last?: SavedReport;
  /** Asides that came first. They wait for the span, which is to be in the reply's trace and not in a title's. */
  asides: SavedReport[];
  timer?: ReturnType<typeof setTimeout>;
}

/** A report comes when its answer is over, so a turn's next one can be as far off as an answer is long. */
const NEXT_REPORT_MS = 300_000;

/** A request that failed with no text may be made again. */
const endsTurn = (report: SavedReport): boolean =>
  isReply(report) &&
  (report.outcome === 'aborted' || (report.timing.firstAnswerMs ?? report.timing.firstVisibleMs) != null);

function tracePhases(tracer: Tracer, parent: Span, { startedAt }: SavedReport, stretches: Stretch[]): void {
  for (const stretch of stretches) {
    const options = {
      startTime: startedAt + stretch.atMs,
      attributes: { 'streamgauge.phase': stretch.name },
    };
    tracer.startSpan(stretch.name, options, under(parent)).end(startedAt + endOf(stretch));
  }
}

function traceAnswer(tracer: Tracer, report: SavedReport, turn?: Span, provider?: string): void {
  const { startedAt, timing, request } = report;
  const attributes = answerAttributes(report, provider);
  const name = [attributes['gen_ai.operation.name'], attributes['gen_ai.request.model']].join(' ').trim();
  const remote = traceOf(report);
  // A turn's requests may each be in a trace of their own.
  const isInTurn = turn && (!remote || remote.traceId === turn.spanContext().traceId);
  const options = {
    startTime: startedAt,
    kind: request.transport === 'manual' ? KIND_INTERNAL : KIND_CLIENT,
    attributes,
    links: turn && !isInTurn ? [{ context: turn.spanContext() }] : [],
  };
  const span = tracer.startSpan(name, options, isInTurn ? under(turn) : underRemote(remote));

  const ownPhases = stretchesOf(report).filter((stretch) => !precedesRequest(stretch));
  tracePhases(tracer, span, report, ownPhases);
  const endMs = timing.endMs ?? finishOf(report);
  for (const finding of report.diagnosis.findings) {
    const { atMs } = finding.evidence;
    const time = startedAt + (typeof atMs === 'number' ? atMs : endMs);
    span.addEvent('streamgauge.finding', findingAttributes(finding), time);
  }
  if (hasFailed(report)) span.setStatus({ code: STATUS_ERROR });
  span.end(startedAt + endMs);
}

function startTurn(tracer: Tracer, report: SavedReport): Span {
  const options = { startTime: report.startedAt + (report.timing.userActionMs ?? 0), attributes: {} };
  return tracer.startSpan('chat turn', options, underRemote(traceOf(report)));
}

function endTurn(tracer: Tracer, turn: Turn): void {
  const { span, last } = turn;
  if (!span || !last) return;
  turn.last = undefined;
  tracePhases(tracer, span, last, stretchesOf(last).filter(precedesRequest));
  span.setAttributes(turnAttributes(last));
  if (hasFailed(last)) span.setStatus({ code: STATUS_ERROR });
  span.end(last.startedAt + finishOf(last));
}

/**
 * Gives your tracer a span for each turn, answer and phase, in the trace that the request's `traceparent` names.
 * Pass the result as `onReport`.
 */
export function toSpans(
  target: Tracer | TracerProvider,
  options: SpanOptions = {},
): (report: SavedReport) => void {
  const given = target as Partial<TracerProvider> | undefined;
  const tracer = given?.getTracer?.('streamgauge') ?? (target as Tracer);
  if (typeof tracer?.startSpan !== 'function') {
    throw new TypeError("streamgauge: toSpans needs a Tracer, or the SDK's TracerProvider");
  }
  const { provider, flush = given?.forceFlush?.bind(given) } = options;
  const turns = new Map<string, Turn>();

  function traceAsides(turn: Turn): void {
    for (const aside of turn.asides.splice(0)) traceAnswer(tracer, aside, turn.span, provider);
  }

  function forget(turn: Turn, id: string): void {
    clearTimeout(turn.timer);
    turns.delete(id);
    traceAsides(turn);
    endTurn(tracer, turn);
  }

  function addToTurn(report: SavedReport, id: string): void {
    const turn = turns.get(id) ?? { asides: [] };
    turns.set(id, turn);
    clearTimeout(turn.timer);
    outsideZone(() => (turn.timer = setTimeout(() => forget(turn, id), NEXT_REPORT_MS)));
    (turn.timer as { unref?(): void }).unref?.();

    if (report.turn?.role === 'aside') turn.asides.push(report);
    else {
      if (!turn.span || turn.last) turn.last = report;
      turn.span ??= startTurn(tracer, report);
      traceAnswer(tracer, report, turn.span, provider);
      if (endsTurn(report)) endTurn(tracer, turn);
    }
    if (turn.span) traceAsides(turn);
  }

  function leave(isClosing: boolean): void {
    if (isClosing) turns.forEach(forget);
    flushQuietly(flush);
  }

  const cannotWait = watchLeaving(leave);

  return (report) => {
    if (report.simulated && !options.includeSimulated) return;
    if (report.turn) addToTurn(report, report.turn.id);
    else traceAnswer(tracer, report, undefined, provider);
    // A closing page gives all its last reports in one go.
    if (cannotWait(report)) queueMicrotask(() => leave(report.page.closed));
  };
}
