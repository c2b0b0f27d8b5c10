// The element: it measures while it is in the page, and hands what it hears to its views.
import type { WidgetOptions } from '../common/widget-options.js';
import type { Report } from '../generated/report.js';
import * as library from '../index.js';
import { scriptTagLibrary } from '../overlay/library.js';
import { mayBeReply } from '../overlay/subject.js';
import { type Frame, type Opener, createFrame } from './frame.js';
import { RequestLog } from './request-log.js';
import { Simulation } from './simulation.js';
import { spoken } from './spoken.js';
import { Statistics } from './statistics.js';

const Base = (globalThis.HTMLElement as typeof HTMLElement | undefined) ?? (Object as never);

export class StreamgaugeWidget extends Base {
  static readonly observedAttributes = ['open', 'inline', 'hidden', 'position'];

  readonly #changed = () => this.#frame?.update();
  readonly #assetsUrl = () => this.getAttribute('assets-url') ?? undefined;
  readonly #requestLog = new RequestLog(this.#changed);
  readonly #simulation = new Simulation(this.#changed, this.#assetsUrl);
  readonly #statistics = new Statistics(this.#changed, this.#assetsUrl);
  #frame: Frame | undefined;
  #stop: (() => void) | undefined;

  /** Whether the panel shows, and not the badge. It reflects the attribute. */
  get open(): boolean {
    return this.hasAttribute('open');
  }

  set open(open: boolean) {
    this.toggleAttribute('open', Boolean(open));
  }

  /**
   * Opens the panel on a report, as a click on its caption does. The widget must be in the page.
   *
   * @param opener Give it for a user of the keyboard. The panel takes the focus, and hands it to this when it closes.
   */
  show(report: Report, opener?: Opener): void {
    const known = this.#requestLog.entries.find((entry) => entry.report.id === report.id);
    this.open = true;
    this.#frame?.pick(known ?? this.#requestLog.add(report));
    if (opener) this.#frame?.takeFocus(opener);
  }

  connectedCallback(): void {
    if (!this.isConnected || this.#stop) return;
    // A value set before the element was defined would hide the accessor.
    if (Object.hasOwn(this, 'open')) {
      const { open } = this;
      Reflect.deleteProperty(this, 'open');
      this.open = open;
    }
    this.#frame ??= createFrame(this, this.#requestLog, this.#simulation, this.#statistics);
    this.#frame.arrange();
    const options: WidgetOptions = {
      onUpdate: (live) => this.#requestLog.progress(live),
      assetsUrl: this.#assetsUrl(),
      widget: true,
      reroute: (inner, channel) => this.#simulation.reroute(inner, channel),
      onUnanswered: (explanation) => {
        this.#requestLog.explain(explanation);
        this.#frame?.announce(`The last Send gave no report. ${explanation}`);
      },
    };
    this.#stop = (scriptTagLibrary() ?? library).observe((report) => {
      this.#requestLog.add(report, this.#simulation.whyNotSlowed(report));
      if (mayBeReply(report)) this.#frame?.announce(spoken(report));
    }, options);
  }

  disconnectedCallback(): void {
    this.#stop?.();
    this.#stop = undefined;
    this.#simulation.stop();
    this.#requestLog.forgetRunning();
    this.#frame?.arrange();
  }

  attributeChangedCallback(): void {
    // Answers must never be slowed with nothing on screen to say so.
    if (this.hidden) this.#simulation.stop();
    this.#frame?.arrange();
  }
}
