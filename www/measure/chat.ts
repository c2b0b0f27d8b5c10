// The chat's log and composer. What a message is sent to, and how it is measured, is the view's business.
import { button, h } from '../ui/dom.js';

const NEAR_END_PX = 48;

export interface Chat {
  element: HTMLElement;
  log: HTMLElement;
  addTurn(prompt: string, answer: HTMLElement): void;
  /** Runs a change to the log, and follows its end if the reader was there. */
  change(draw: () => void): void;
  setBusy(busy: boolean): void;
}

/** `onSend` says whether it took the message. If not, the text stays in the composer. */
export function createChat(onSend: (prompt: string) => boolean, onStop: () => void): Chat {
  const empty = h(
    'p',
    { class: 'empty' },
    'Choose a scenario above, or type a message. Each answer gets its report here.',
  );
  const log = h(
    'div',
    { class: 'chat-log', role: 'group', 'aria-label': 'Conversation', tabindex: 0 },
    empty,
  );
  const input = h('textarea', { rows: 1, 'aria-label': 'Message', placeholder: 'Type a message' });
  const stop = button('Stop', onStop, { hidden: true });

  function send(): void {
    if (input.value.trim() === '') input.focus();
    else if (onSend(input.value)) input.value = '';
  }
  input.addEventListener('keydown', (event) => {
    // Enter also confirms a word in an input method for Chinese or Japanese.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });
  const sendButton = button('Send', send, { class: 'primary' });

  return {
    element: h(
      'section',
      { class: 'panel chat', 'aria-label': 'Chat' },
      log,
      h('div', { class: 'composer' }, input, stop, sendButton),
    ),
    log,
    addTurn(prompt, answer) {
      empty.remove();
      log.append(h('p', { class: 'prompt' }, prompt), answer);
      log.scrollTop = log.scrollHeight;
      // Text that is off the screen has no first visible time.
      log.scrollIntoView({ block: 'nearest' });
    },
    change(draw) {
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;
      draw();
      if (atEnd) log.scrollTop = log.scrollHeight;
    },
    setBusy(busy) {
      if (!busy && document.activeElement === stop) sendButton.focus();
      stop.hidden = !busy;
    },
  };
}
