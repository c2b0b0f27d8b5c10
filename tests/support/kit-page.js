export const scriptTag = (attributes = '') =>
  `<script src="/dist/streamgauge.js" ${attributes} data-tokenizer="estimate"></script>`;

/** A page with `window.kit`, and with every console warning in `window.warnings`. */
export const kitPage = (head = scriptTag()) => `<!doctype html><meta charset="utf-8">
  <script>window.warnings = []; console.warn = (...parts) => warnings.push(parts.join(' '))</script>
  ${head}<script type="module" src="/tests/support/kit.js"></script><button id="send">Send</button>`;

/** A report in a few words, such as `xhr openai-chat complete`. */
export const brief = ({ request, outcome, errorKind }) =>
  [request.transport, request.format, outcome, errorKind].filter(Boolean).join(' ');

let pages = 0;

/** Opens a fresh page with this head. */
export function openKit(browser, server, head) {
  const path = `/page-${pages++}`;
  server.routes[path] = kitPage(head);
  return browser.open(server.origin + path);
}
