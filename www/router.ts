// Shows one view at a time, and ties it to the address bar.
import type { SavedFile } from './files/read.js';
import { messageOf, quoted } from './input/error.js';
import { paramsOfLink, viewOfLink, writeLink } from './links/link.js';
import { isServedByCollector } from './shell/demo-server.js';
import { clearProblem, showProblem } from './shell/notices.js';
import type { Shell, View } from './shell/view.js';

const VIEWS = {
  simulate: () => import('./simulate/view.js'),
  replay: () => import('./replay/view.js'),
  measure: () => import('./measure/view.js'),
  plan: () => import('./plan/view.js'),
  benchmark: () => import('./benchmark/view.js'),
  field: () => import('./field/view.js'),
} satisfies Record<string, () => Promise<{ createView(shell: Shell): View | Promise<View> }>>;
type ViewName = keyof typeof VIEWS;

const FIRST_VIEW = isServedByCollector ? 'field' : 'simulate';
const VIEW_OF_FILE = { report: 'replay', trace: 'replay', reports: 'field', benchmark: 'benchmark' } as const;
// Safari throws after 100 history updates in 10 s, which a dragged slider would reach.
const ADDRESS_DELAY_MS = 250;

const main = document.querySelector('main') as HTMLElement;
const loaded = new Map<ViewName, Promise<View>>();
let current: { name: ViewName; view: View } | undefined;
let latestVisit = 0;
let addressTimer: number | undefined;
/** The hash last followed or written. A new one is in the address bar a task before `hashchange` tells of it. */
let knownHash = '';

const isView = (name: string): name is ViewName => Object.hasOwn(VIEWS, name);

function load(name: ViewName): Promise<View> {
  let view = loaded.get(name);
  if (!view) {
    view = VIEWS[name]().then(({ createView }) => createView({ settingsChanged, open }));
    loaded.set(name, view);
    view.catch(() => loaded.delete(name));
  }
  return view;
}

function display(name: ViewName, view: View): void {
  if (current?.view === view) return;
  const previous = current?.view;
  if (previous) previous.element.hidden = true;
  previous?.hide?.();
  current = { name, view };
  if (!view.element.isConnected) main.append(view.element);
  view.element.hidden = false;
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
    link.ariaCurrent = link.hash === `#${name}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · streamgauge`;
  }
  view.show?.();
  if (previous) {
    view.element.querySelector('h1')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

async function linkOf(name: ViewName, view: View): Promise<string> {
  return writeLink(name, await view.link());
}

/** The address of what is on screen. */
export async function currentLink(): Promise<string> {
  const hash = current ? await linkOf(current.name, current.view) : '';
  return new URL(location.pathname + hash, location.href).href;
}

export function showAddress(address: string): void {
  if (location.hash !== knownHash) return;
  history.replaceState(null, '', address);
  knownHash = location.hash;
}

function settingsChanged(): void {
  const visit = latestVisit;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(async () => {
    const address = await currentLink().catch(() => `#${current?.name}`);
    if (visit === latestVisit) showAddress(address);
  }, ADDRESS_DELAY_MS);
}

export async function open(file: SavedFile, fileName: string): Promise<void> {
  const name = VIEW_OF_FILE[file.kind];
  const view = await load(name);
  await view.openFile?.(file, fileName);
  latestVisit++;
  if (current?.name !== name) history.pushState(null, '', `#${name}`);
  knownHash = location.hash;
  display(name, view);
  settingsChanged();
}

export const currentView = (): View | undefined => current?.view;

export async function followAddress(): Promise<void> {
  const visit = ++latestVisit;
  const { hash } = location;
  knownHash = hash;
  const asked = viewOfLink(hash) || FIRST_VIEW;
  const name = isView(asked) ? asked : (current?.name ?? FIRST_VIEW);
  const refuse = (reason: string): void => showProblem(`This link cannot be opened. ${reason}`);
  clearProblem();
  let view: View;
  try {
    view = await load(name);
  } catch (error) {
    return showProblem(`This view did not load. ${messageOf(error)} Check the connection and reload.`);
  }
  if (visit !== latestVisit) return;
  try {
    const params = name === asked ? paramsOfLink(hash) : refuse(`There is no view named ${quoted(asked)}.`);
    // Back and Forward lead to a view's own link, and to open that would drop what a link cannot hold.
    if (params && hash !== (await linkOf(name, view).catch(() => ''))) await view.openLink(params);
    else if (current) settingsChanged();
  } catch (error) {
    refuse(messageOf(error));
  }
  if (visit === latestVisit) display(name, view);
}
