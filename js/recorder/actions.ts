// What the user does that may be a Send. The engine decides which was.
import type { Entry, Observer, Tap } from '../common/link.js';
import type { ActionKind } from '../generated/session.js';
import { type Field, hasSecretField, isSecretField, textOf, typedFields } from './fields.js';
import type { Log } from './log.js';

/** A form's submit, or a click that no pointer makes, follows the user's own action. A busy page is slow to make it. */
const SAME_GESTURE_MS = 1000;
const KEPT_ACTIONS = 4;
/** Enough to know the message again in a request and on the screen. */
const QUESTION_LENGTH = 200;
const TEXT_FIELD = 'textarea,input:is([type=text],[type=search],:not([type]))';
const CONTROL = 'button,a[href],input,select,summary,[role=button],[role=menuitem],[role=option],[onclick]';

type Action = Event & Partial<KeyboardEvent & Pick<InputEvent, 'inputType'>>;

/** A form's `matches` may be one of its fields, and a custom element's its own method. */
const matches = (element: Element, selector: string): boolean =>
  Element.prototype.matches.call(element, selector);
const shortened = (text: string): string => text.trim().slice(0, QUESTION_LENGTH);

export class Actions {
  lastEvent: Event | undefined;
  /** The last action sent a password or a payment detail, so what follows it is not read. */
  isSecret = false;
  readonly #tap: Tap;
  readonly #log: Log;
  /** Actions that nobody follows yet. A request may still prove one of them a Send. */
  #unrecorded: Entry[] = [];
  #lastAt = -Infinity;
  #typedInto: Field | undefined;
  /** The last secret field that was filled in outside any form. */
  #looseSecret: Field | undefined;

  constructor(tap: Tap, log: Log) {
    this.#tap = tap;
    this.#log = log;
  }

  /** Follows up the last actions, for these observers. */
  follow(observers: Observer[]): void {
    this.#log.follow(observers);
    for (const entry of this.#unrecorded.splice(0)) this.#log.record(...entry);
  }

  declare(at: number): void {
    this.#typedInto = undefined;
    this.isSecret = false;
    if (this.#tap.observers.size > 0) this.#log.loadEngine();
    this.#act(at, 'declared', '');
  }

  take(event: Action, targets: EventTarget[]): void {
    const { type, timeStamp } = event;
    const path = targets.filter((target) => target instanceof Element) as Field[];
    const [target] = path;
    if (!target || path.some(({ localName }) => localName.startsWith('streamgauge-'))) return;
    const isInField = target.isContentEditable || matches(target, TEXT_FIELD);

    if (type === 'input') return this.#takeInput(event, target, isInField);
    if (type === 'keydown') {
      // Safari sends the Enter that confirms a composed word after the composition, with this code.
      if (event.isComposing || event.keyCode === 229) return;
      if (!isInField && !isSecretField(target)) return;
      this.#typedInto = target;
      this.#takeSend(event, path, 'control');
      this.#typedInto = undefined;
    } else if (type === 'submit' || (type === 'click' && !isInField)) {
      this.lastEvent = event;
      const isSoon = timeStamp - this.#lastAt < SAME_GESTURE_MS && !this.#log.questions.isTyping;
      if (!event.detail && isSoon) return;
      if (type === 'submit') return this.#takeSend(event, path, 'control');
      const control =
        path.find((element) => matches(element, CONTROL)) ??
        (getComputedStyle(target).cursor === 'pointer' ? target : undefined);
      this.#takeSend(event, path, control ? 'control' : 'click', control);
    }
  }

  #takeInput({ inputType = '', timeStamp }: Action, field: Field, isText: boolean): void {
    typedFields.add(field);
    this.#log.questions.isTyping = true;
    const isSecret = isSecretField(field);
    if (isSecret && !field.form) this.#looseSecret = field;
    if (isText || isSecret) this.#typedInto = field;
    if (isText && /^insert(LineBreak|Paragraph)/.test(inputType)) this.#log.record(timeStamp, 'newLine');
  }

  /** Many pages have no `form` element. There, one-line fields go together, and a chat's larger box stands apart. */
  #isSecretSend(path: Field[]): boolean {
    const field = this.#typedInto;
    if (hasSecretField(path.find((element) => element instanceof HTMLFormElement))) return true;
    if (field?.isConnected && (isSecretField(field) || hasSecretField(field.form))) return true;
    const isApart = field && (field.form || !matches(field, 'input'));
    return !isApart && this.#looseSecret?.isConnected === true;
  }

  #takeSend(event: Event, path: Field[], kind: ActionKind, control?: Element): void {
    const { timeStamp } = event;
    this.lastEvent = event;
    this.isSecret = this.#isSecretSend(path);
    if (this.isSecret) return this.#act(timeStamp, kind, '');
    const field = this.#typedInto;
    const draft = field && shortened(textOf(field));
    if (draft) return this.#act(timeStamp, kind, draft, field);
    const label = control && !matches(control, 'select') ? shortened(control.textContent) : '';
    this.#act(timeStamp, label ? 'suggestion' : kind, label);
  }

  #act(at: number, kind: ActionKind, question: string, field?: Field): void {
    this.#lastAt = at;
    this.#log.questions.isTyping = false;
    this.#log.forgetIfStale();
    this.#unrecorded = [...this.#unrecorded.slice(1 - KEPT_ACTIONS), [at, { acted: [kind, question] }]];
    if (question) this.#log.questions.add(at, question, field);
    if (this.#tap.observers.size > 0 && !this.isSecret) this.follow([...this.#tap.observers]);
  }
}
