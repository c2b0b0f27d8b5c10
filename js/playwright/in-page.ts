// The entry of dist/injected.js, which runs in each frame before the page's own scripts. It holds the tap and the
// recorder, and fetches and compiles nothing, so no Content Security Policy can stop it.
import type { UrlPattern } from '../common/options.js';
import type { WidgetOptions } from '../common/widget-options.js';
import { toDevTools } from '../export/devtools.js';
import { observe } from '../index.js';
import { type Binding, type Injection, type News, type Pattern, encode } from './messages.js';
import { connectTo } from './remote-session.js';

declare const injection: Injection;

const { binding, match, ignore, devTools, ...plain } = injection;
const send = Reflect.get(globalThis, binding) as Binding;
const tell = (news: News): void => void send(encode(news)).catch(() => {});

function anyOf(patterns: Pattern[]): UrlPattern | undefined {
  if (patterns.length === 0) return undefined;
  return (url) =>
    patterns.some((each) => (typeof each === 'string' ? url.includes(each) : RegExp(...each).test(url)));
}

const options: WidgetOptions = {
  ...plain,
  match: anyOf(match),
  ignore: anyOf(ignore),
  onUnanswered: (note) => tell({ note }),
};
const draw = devTools ? toDevTools() : undefined;

connectTo(send);
observe((report) => {
  if (!draw) return;
  draw(report);
  tell({ report });
}, options);
tell('loaded');
addEventListener('click', () => tell('acted'), true);
addEventListener('keydown', ({ key }) => key === 'Enter' && tell('acted'), true);
