// The shadow root: the badge or the panel, in the top layer, with the focus kept where the user put it.
import chartCss from '../views/chart.css';
import { fill, h, setText, styleSheet } from '../views/dom.js';
import waterfallCss from '../views/waterfall.css';
import badgeCss from './badge.css';
import { badgeContent } from './badge.js';
import frameCss from './frame.css';
import { icon } from './icons.js';
import { moveByDragging, moveWithArrows } from './moving.js';
import panelCss from './panel.css';
import { createPanel } from './panel.js';
import { Position } from './position.js';
import type { Entry, RequestLog } from './request-log.js';
import type { Simulation } from './simulation.js';
import type { Statistics } from './statistics.js';

export type Opener = Pick<HTMLElement, 'focus'>;

export interface Frame {
  /** Follows the element's attributes. */
  arrange(): void;
  update(): void;
  announce(text: string): void;
  pick(entry: Entry): void;
  takeFocus(opener: Opener): void;
}

let sheet: CSSStyleSheet | undefined;

export function createFrame(
  host: HTMLElement,
  requestLog: RequestLog,
  simulation: Simulation,
  statistics: Statistics,
): Frame {
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [(sheet ??= styleSheet(frameCss, badgeCss, panelCss, chartCss, waterfallCss))];
  const frame = h('section', { class: 'frame', 'aria-label': 'streamgauge', lang: 'en', dir: 'ltr' });
  const position = new Position(host, frame);
  const status = h('p', { class: 'unseen', role: 'status' });
  const isOpen = () => host.hasAttribute('open') || host.hasAttribute('inline');
  /** Where the focus was before it came into the widget. */
  let cameFrom: Opener | undefined;
  /** What opened the panel, if the badge did not. */
  let opener: Opener | undefined;

  const tool = (name: Parameters<typeof icon>[0], label: string, onclick: () => void) =>
    h('button', { class: 'tool', 'aria-label': label, title: label, onclick }, icon(name));
  const move = tool('move', 'Move to the next corner', () => position.nextCorner());
  const close = tool('close', 'Close', () => {
    if (root.activeElement) (opener ?? cameFrom)?.focus({ preventScroll: true });
    host.hidden = true;
  });
  const header = h(
    'header',
    {},
    icon('gauge'),
    h('h2', {}, 'streamgauge'),
    move,
    tool('minimize', 'Minimize', minimize),
    close,
  );
  const panel = createPanel(header, requestLog, simulation, statistics, (text) => setText(status, text));
  const badge = h('button', {
    class: 'badge',
    'aria-expanded': 'false',
    onclick: () => host.setAttribute('open', ''),
  });

  for (const control of [badge, move]) moveWithArrows(control, position);
  for (const handle of [badge, header]) moveByDragging(handle, position);
  // A click on a button leaves the caret in the page's message box.
  frame.addEventListener('mousedown', (event) => {
    if ((event.target as Element).closest('button, header')) event.preventDefault();
  });
  frame.addEventListener('focusin', ({ relatedTarget }) => {
    if (relatedTarget instanceof HTMLElement && !frame.contains(relatedTarget)) cameFrom = relatedTarget;
  });
  frame.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') minimize();
    // Chat pages stop the answer on Escape and pull the focus on any letter. Tab is left to their focus traps.
    if (event.key !== 'Tab' && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  });
  fill(frame, badge, panel.element, status);
  root.append(frame);

  function minimize(): void {
    if (root.activeElement) opener?.focus({ preventScroll: true });
    opener = undefined;
    host.removeAttribute('open');
  }

  function update(): void {
    if (host.hidden || !host.isConnected) return;
    if (isOpen()) panel.update();
    else fill(badge, badgeContent(requestLog, simulation.active));
  }

  function arrange(): void {
    const hadFocus = root.activeElement !== null;
    const toggled = badge.hidden !== isOpen();
    badge.hidden = isOpen();
    panel.element.hidden = !isOpen();
    // In the top layer no transform, overflow or stacking order of the page can clip or cover it.
    if ('popover' in frame && host.isConnected) {
      frame.popover = host.hasAttribute('inline') ? null : 'manual';
      if (frame.popover && !frame.matches(':popover-open')) frame.showPopover();
    }
    position.arrange();
    update();
    if (hadFocus && toggled) (isOpen() ? panel : badge).focus();
  }

  return {
    arrange,
    update,
    // Behind the badge it keeps quiet: a screen reader is busy with the answer itself.
    announce: (text) => void (isOpen() && setText(status, text)),
    pick: panel.pick,
    takeFocus(from) {
      opener = from;
      panel.focus();
    },
  };
}
