/* global ask */
import { marked } from 'marked';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const root = createRoot(document.querySelector('#log'));

// A new key each time makes React throw the whole message away and mount it again.
const message = (text) =>
  createElement(
    'div',
    { key: text },
    createElement('b', null, 'Assistant'),
    createElement('div', { dangerouslySetInnerHTML: { __html: marked.parse(text) } }),
    createElement('button', null, 'Copy'),
  );

document.querySelector('#send').onclick = () => ask('/guide', (text) => root.render(message(text)));
