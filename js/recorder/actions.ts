// What the user does that may be a Send. The engine decides which was.
import type { Entry, Observer, Tap } from '../common/link.js';
import type { ActionKind } from '../generated/session.js';
import type { Log } from './log.js';

/** A form's submit, or a click that a script makes, follows the user's own and is the same action. */
const SAME_GESTURE_MS = 100;
const KEPT_ACTIONS = 4;
/** Enough to know the message again in a request and on the screen. */
const DRAFT_LENGTH = 200;
const TEXT_FIELD = 'textarea,input:is([type=text],[type=search],:not([type]))';
const CONTROL = 'button,a[href],input,select,summary,[role=button],[role=menuitem],[role=option],[onclick]';

type Field = HTMLElement & { value?: string };

export class Actions {
  lastEvent: Event | undefined;
  lastAt = -Infinity;
  readonly #tap: Tap;
  readonly #log: Log;
  /** Actions that nobody follows yet. A request may still prove one of them a Send. */
  #unrecorded: Entry[] = [];
  #typedInto: Field | undefined;

  constructor(tap: Tap, log: Log) {
    [this.#tap, this.#log] = [tap, log];
  }

  /** Follows up the last actions, for these observers. */
  follow(observers: Observer[]): void {
    this.#log.follow(observers);
    for (const entry of this.#unrecorded.splice(0)) this.#log.record(...entry);
  }

  declare(at: number): void {
    this.#typedInto = undefined;
    this.#act(at, 'declared');
  }

  take(event: Event & Partial<KeyboardEvent & Pick<InputEvent, 'inputType'>>, targets: EventTarget[]): void {
    const { type, timeStamp } = event;
    const path = targets as Partial<Field>[];
    const target = path[0] as Field;
    if (!target?.matches || path.some(({ localName }) => localName?.startsWith('streamgauge-'))) return;
    const isInField = target.isContentEditable || target.matches(TEXT_FIELD);

    if (type === 'input' && isInField) {
      this.#typedInto = target;
      if (/^insert(LineBreak|Paragraph)/.test(event.inputType as string))
        this.#log.record(timeStamp, 'newLine');
      if (this.#tap.sampled()[0]) this.#log.wake();
    } else if (type === 'keydown') {
      // Safari sends the Enter that confirms a composed word after the composition, with this code.
      if (!isInField || event.isComposing || event.keyCode === 229) return;
      [this.lastEvent, this.#typedInto] = [event, target];
      this.#act(timeStamp, 'control');
      this.#typedInto = undefined;
    } else if (type === 'submit' || (type === 'click' && !isInField)) {
      this.lastEvent = event;
      if ((type === 'submit' || !event.isTrusted) && timeStamp - this.lastAt < SAME_GESTURE_MS) return;
      const isControl =
        type === 'submit' ||
        path.some((step) => step.matches?.(CONTROL)) ||
        getComputedStyle(target).cursor === 'pointer';
      this.#act(timeStamp, isControl ? 'control' : 'click');
    }
  }

  #act(at: number, kind: ActionKind): void {
    this.lastAt = at;
    const draft = (this.#typedInto?.value ?? this.#typedInto?.textContent ?? '')
      .trim()
      .slice(0, DRAFT_LENGTH);
    this.#unrecorded = [...this.#unrecorded.slice(1 - KEPT_ACTIONS), [at, { acted: [kind, draft] }]];
    const observers = this.#tap.sampled();
    if (observers[0] && (this.#log.isAwake || kind === 'declared') && this.#log.wake())
      this.follow(observers);
  }
}
