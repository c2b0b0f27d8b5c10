// Cuts a long-lived socket into one capture an answer.
import { unwrapSocketIo } from '../../build/wasm/engine.js';
import { OPEN_STREAMS } from '../common/limits.js';
import type { Extracted } from '../common/options.js';
import { type Action, type Capture, Ending, Kind, type Stamp } from '../tap/capture.js';
import { callExtract } from './extract.js';
import { guarded } from './runtime.js';
import { settingsOf } from './settings.js';
import { warnOnce } from './warnings.js';

const REMEMBERED_IDS = 256;
/** Engine.IO's handshakes and heartbeats. */
const CONTROL_PACKET = /^(\d|\dprobe|[04]0?\{.*|40.*)$/s;

interface Answer {
  id: string | undefined;
  capture: Capture;
  hasOutput: boolean;
}

function tell({ capture }: Answer, stamp: Stamp): void {
  if (capture.take) capture.take(stamp);
  else if (!capture.dropped) capture.queue.push(stamp);
}

export function splitSocket(socket: Capture, measure: (capture: Capture) => void): void {
  const { extract } = settingsOf(socket.observers);
  let open: Answer[] = [];
  const finishedIds: (string | undefined)[] = [];
  /** The message that most likely asked for the next answer, should `extract` mark no start. */
  let asked: { at: number; action: Action | undefined } | undefined;
  let answeredAction: Action | undefined;
  /** On a socket that was open before the tap found it, the page's listeners run before ours. */
  let hearsFirst = false;
  /** What the page did there, which may be its reply to a message that we have yet to hear. */
  const held: Stamp[] = [];
  let isClosed = false;
  let isCatchingUp = true;
  /** Answers that the page may have shown already. They go to the engine with a backlog, which tells it so. */
  const late: Capture[] = [];

  function end(answer: Answer, at: number, ending: Ending): void {
    open = open.filter((other) => other !== answer);
    if (answer.id !== undefined && finishedIds.push(answer.id) > REMEMBERED_IDS) finishedIds.shift();
    tell(answer, [at, [Kind.End, ending]]);
  }

  function begin(id: string | undefined, startedAt: number, action: Action | undefined): Answer {
    if (open.length >= OPEN_STREAMS) end(open[0] as Answer, startedAt, Ending.DeclaredTruncated);
    const hidden = (globalThis.document as Document | undefined)?.hidden;
    const answer: Answer = {
      id,
      hasOutput: false,
      capture: { ...socket, startedAt, action, hidden, queue: [], take: undefined },
    };
    open.push(answer);
    asked = undefined;
    answeredAction = action;
    if (hearsFirst && !isCatchingUp) measure(answer.capture);
    else late.push(answer.capture);
    return answer;
  }

  function beginUnmarked(id: string | undefined, action: Action | undefined): Answer | undefined {
    const fresh = action === answeredAction ? undefined : action;
    const startedAt = asked && (!fresh || asked.action === fresh) ? asked.at : fresh?.at;
    if (startedAt !== undefined) return begin(id, startedAt, action);
    warnOnce('an answer came on a socket with nothing to time it from. Return { start: true } from extract.');
  }

  function route(at: number, message: Extracted, action: Action | undefined, isIncoming: boolean): void {
    const id = message.id == null ? undefined : String(message.id);
    const hasOutput = Boolean(message.answer || message.reasoning || message.toolCall);
    let answer = open.find((other) => other.id === id);
    // A request often has no id until the server answers it.
    answer ??=
      id === undefined
        ? open.at(-1)
        : finishedIds.includes(id)
          ? undefined
          : open.find((other) => other.id === undefined);

    // The server's own start, for a question that is waiting, is not a second answer.
    if (message.start && !(answer && !answer.hasOutput && (isIncoming || id !== undefined))) {
      if (answer?.hasOutput && answer.id === id) end(answer, at, Ending.Aborted);
      answer = begin(id, at, action);
    } else if (!answer && (hasOutput || message.error) && !finishedIds.includes(id)) {
      answer = beginUnmarked(id, action);
    }
    if (!answer) return;
    answer.id ??= id;
    answer.hasOutput ||= hasOutput;
    const isLast = message.done || message.error || message.aborted;
    if (hasOutput || isLast || !message.start) tell(answer, [at, [Kind.Extracted, message]]);
    if (isLast) end(answer, at, message.aborted ? Ending.DeclaredAborted : Ending.Closed);
  }

  function read([at, fact]: Stamp): void {
    if (isClosed) return;
    if (fact[0] === Kind.End || fact[2] === 'close') {
      // A closed socket takes `send` without complaint, and sends nothing.
      isClosed = socket.dropped = true;
      for (const answer of open)
        end(answer, at, fact[0] === Kind.End ? Ending.Aborted : Ending.DeclaredTruncated);
    } else if (
      fact[0] === Kind.Message &&
      fact[1] !== undefined &&
      socket.observers.some((observer) => observer.onReport)
    ) {
      const [, data, type, action] = fact;
      const isText = typeof data === 'string';
      const [event = null, payload = data] = (isText && unwrapSocketIo(data)) || [];
      // After an action the first message is the question; with none, the latest is the best guess.
      const isFollowUp = asked && action && asked.action === action && action !== answeredAction;
      if (!type && !isFollowUp && !(isText && CONTROL_PACKET.test(data))) asked = { at, action };
      const message = callExtract(extract, payload, {
        url: socket.url,
        event,
        direction: type ? 'in' : 'out',
      });
      if (message) route(at, message, action, Boolean(type));
    }
  }

  function readHeld(before = Infinity): void {
    while (held[0] && held[0][0] < before) read(held.shift() as Stamp);
  }

  function measureLate(): void {
    if (!isCatchingUp) for (const capture of late.splice(0)) measure(capture);
  }

  socket.take = guarded((stamp: Stamp) => {
    const [at, [, , type]] = stamp;
    hearsFirst ||= type === 'open';
    if (type || hearsFirst) {
      readHeld(at);
      read(stamp);
    } else if (held.push(stamp) === 1) setTimeout(guarded(() => (readHeld(), measureLate())));
    measureLate();
  });
  for (const stamp of socket.queue.splice(0)) socket.take(stamp);
  isCatchingUp = false;
  measureLate();
}
