// The open widget: three tabs, of which only the one on show is drawn.
//
// A view is drawn afresh and never patched, because a node that moves counts towards the page's Cumulative Layout
// Shift and a new node does not.
import { type Child, fill, h } from '../views/dom.js';
import { historyView } from './history-view.js';
import { liveView } from './live-view.js';
import { notice } from './parts.js';
import { reportView } from './report-view.js';
import type { Entry, RequestLog } from './request-log.js';
import { createSimulateView } from './simulate-view.js';
import type { Simulation } from './simulation.js';
import type { Statistics } from './statistics.js';

const TABS = ['Request', 'History', 'Simulate'] as const;
type Tab = (typeof TABS)[number];

export interface Panel {
  element: HTMLElement;
  update(): void;
  focus(): void;
  /** Shows one request under the Request tab. */
  pick(entry: Entry): void;
}

const emptyView = (): HTMLElement =>
  h(
    'div',
    { class: 'empty' },
    h('h3', {}, 'Waiting for an answer'),
    h('p', {}, 'Send a message, and this shows where its time went.'),
  );

export function createPanel(
  header: HTMLElement,
  requestLog: RequestLog,
  simulation: Simulation,
  statistics: Statistics,
  say: (text: string) => void,
): Panel {
  let tab: Tab = 'Request';
  /** What the body was last drawn from. */
  let drawn: unknown[] = [];
  const body = h('div', { class: 'body', id: 'body', role: 'tabpanel', tabindex: 0 });
  const simulating = h('span', { class: 'tag' }, 'simulating');
  const simulateView = createSimulateView(simulation);
  const tabs = TABS.map((name) =>
    h('button', { role: 'tab', id: name, 'aria-controls': 'body', onclick: () => show(name) }, name),
  );
  const focus = () => tabs[TABS.indexOf(tab)]?.focus();

  function show(next: Tab): void {
    tab = next;
    drawn = [];
    for (const button of tabs) {
      button.setAttribute('aria-selected', String(button.id === tab));
      button.tabIndex = button.id === tab ? 0 : -1;
    }
    body.setAttribute('aria-labelledby', tab);
    update();
    body.scrollTop = 0;
  }

  function onkeydown(event: KeyboardEvent): void {
    const at = TABS.indexOf(tab);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    show(TABS.at(to % TABS.length) as Tab);
    focus();
  }

  function pick(entry: Entry): void {
    requestLog.pick(entry);
    show('Request');
  }

  /** Keeps the focus on the control with the same id, or else in the body. */
  function draw(sources: unknown[], view: () => Child): void {
    if (sources.every((source, at) => source === drawn[at])) return;
    drawn = sources;
    const root = body.getRootNode() as Partial<ShadowRoot>;
    const focused = root.activeElement;
    const hadFocus = focused && body.contains(focused);
    fill(body, view());
    if (hadFocus) (root.getElementById?.(focused.id) ?? body).focus({ preventScroll: true });
  }

  function update(): void {
    const { shown, entries, running } = requestLog;
    const unanswered = running ? undefined : requestLog.unanswered;
    simulating.hidden = !simulation.active;
    if (tab === 'History') {
      const history = statistics.of(entries);
      draw([history], () => historyView(history, pick));
    } else if (tab === 'Simulate') {
      draw([simulateView], () => simulateView.element);
      simulateView.update(entries);
    } else {
      draw([shown && 'live' in shown ? shown.live : (shown ?? null), unanswered], () => [
        unanswered && notice('The last Send gave no report', unanswered),
        shown ? ('live' in shown ? liveView(shown) : reportView(shown, say)) : !unanswered && emptyView(),
      ]);
    }
  }

  show(tab);
  const tabList = h('div', { role: 'tablist', 'aria-label': 'Views', onkeydown }, tabs);
  const element = h(
    'div',
    { class: 'panel' },
    header,
    h('div', { class: 'tabs' }, tabList, simulating),
    body,
  );
  return { element, update, focus, pick };
}
