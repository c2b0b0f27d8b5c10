import { type Endpoint, type Progress, benchmark, describeLoads } from 'streamgauge/benchmark';
import { preload } from 'streamgauge/simulate';
import { formatCount, formatNumber } from 'streamgauge/views';
import { InputError, messageOf } from '../input/error.js';
import { refuseLeftovers } from '../links/settings.js';
import { listRecordings } from '../shell/demo-server.js';
import { clearProblem, showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { LETTERS } from '../simulate/settings.js';
import { button, fill, h, setText, viewHeading } from '../ui/dom.js';
import { focusInvalid } from '../ui/fields.js';
import { DEFAULT_ENDPOINT, type EndpointCard, type EndpointValues, createEndpointCard } from './endpoint.js';
import { createResults, problemList } from './results.js';
import { createWorkloadForm } from './workload.js';

const MAX_QUOTED_ERROR = 300;

function describeProgress(progress: Progress): string {
  const { stage, endpoint, done, total, failures } = progress;
  const doing = stage === 'warmup' ? 'warming up' : describeLoads([progress]);
  return `${formatNumber(done)} of ${formatCount(total, 'request')}, ${formatNumber(failures)} failed · ${endpoint}, ${doing}`;
}

export async function createView(shell: Shell): Promise<View> {
  const [recordings] = await Promise.all([listRecordings(), preload()]);
  let cards: EndpointCard[] = [];
  let running: AbortController | undefined;
  let runs = 0;
  const endpoints = h('div', { class: 'columns' });
  const workload = createWorkloadForm(shell.settingsChanged);
  const setup = h('div', { class: 'view' }, endpoints, workload.element);
  const results = createResults(shell, () => setText(announcement, ''));
  // Two buttons, and one that ignores the second click of a pair, so that a double click does one thing.
  const start = h(
    'button',
    {
      type: 'button',
      class: 'primary',
      onclick: ({ detail }: MouseEvent) => detail < 2 && !running && run(),
    },
    'Run benchmark',
  );
  const stop = button('Stop', () => running?.abort(), { hidden: true });
  const bar = h('progress', { 'aria-label': 'Progress', hidden: true });
  const status = h('span', { class: 'hint' });
  const announcement = h('span', { class: 'hint', role: 'status' });
  const silence = h('p', { class: 'finding silence' });
  const liveProblems = h('div', { class: 'stack' });

  function newCard(values: EndpointValues = DEFAULT_ENDPOINT): EndpointCard {
    return createEndpointCard(values, recordings.length > 0, {
      change: shell.settingsChanged,
      remove(gone) {
        setCards(cards.filter((card) => card !== gone));
        add.focus();
        shell.settingsChanged();
      },
    });
  }
  function setCards(next: EndpointCard[]): void {
    cards = next;
    for (const [index, card] of cards.entries()) card.place('ABCD'.charAt(index), cards.length > 1);
    fill(
      endpoints,
      cards.map((card) => card.element),
    );
    add.disabled = cards.length === LETTERS.length;
  }
  const add = button('Add an endpoint', () => {
    const card = newCard();
    setCards([...cards, card]);
    card.element.querySelector('select')?.focus();
    shell.settingsChanged();
  });
  setCards([newCard(), newCard({ ...DEFAULT_ENDPOINT, ttft: 220, rate: 600 })]);

  async function run(): Promise<void> {
    const work = workload.read();
    const chosen = cards.map((card) => card.read(work?.outputTokens ?? 1));
    if (focusInvalid(setup) || !work || chosen.includes(undefined)) return;
    running = new AbortController();
    start.ariaDisabled = 'true';
    stop.hidden = false;
    setText(announcement, '');
    setText(status, 'Preparing prompts…');
    bar.removeAttribute('value');
    bar.hidden = false;
    clearProblem();
    // Shown and never saved: a provider's message may quote the prompt.
    const said = new Map<string, string>();
    try {
      const result = await benchmark({
        ...work,
        endpoints: chosen as Endpoint[],
        signal: running.signal,
        onProgress(progress) {
          bar.max = progress.total;
          bar.value = progress.done;
          setText(status, describeProgress(progress));
          setText(silence, progress.silence ?? '');
          fill(liveProblems, problemList(progress.problems, [...said.values()]));
        },
        onErrorBody(endpoint, code, body) {
          said.set(endpoint, `${endpoint} answered ${code}: ${body.slice(0, MAX_QUOTED_ERROR)}`);
        },
      });
      results.add(`Run ${++runs}`, result, { said: [...said.values()], isSaved: false });
      setText(
        announcement,
        `${result.stopped ? 'Stopped' : 'Done'}, with ${formatCount(result.reports.length, 'request')} measured.`,
      );
      start.scrollIntoView({ block: 'start' });
    } catch (error) {
      showProblem(`The benchmark did not run. ${messageOf(error)}`);
    } finally {
      running = undefined;
      start.ariaDisabled = null;
      if (document.activeElement === stop) start.focus({ preventScroll: true });
      stop.hidden = true;
      setText(status, '');
      bar.hidden = true;
      setText(silence, '');
      fill(liveProblems);
    }
  }
  // A run may have cost money.
  addEventListener('beforeunload', (event) => (running || results.hasUnsaved()) && event.preventDefault());

  return {
    element: h(
      'div',
      { class: 'view benchmark' },
      viewHeading(
        'Benchmark endpoints',
        'The median and the tail, under load, from this browser. Drop your own prompts here, or a saved result to compare with a new one.',
        add,
      ),
      setup,
      h('div', { class: 'run' }, start, stop, bar, status, announcement),
      silence,
      liveProblems,
      results.element,
    ),
    link() {
      const params = new URLSearchParams();
      workload.write(params);
      for (const [index, card] of cards.entries()) card.write(params, `${LETTERS[index]}.`);
      return params;
    },
    openLink(params) {
      const names = [...params.keys()];
      const letters = LETTERS.filter((letter) => names.some((name) => name.startsWith(`${letter}.`)));
      const linked = letters.map((letter, index) => {
        const card = cards[index] ?? newCard();
        return { card, apply: card.take(params, `${letter}.`) };
      });
      const applyWorkload = workload.take(params);
      refuseLeftovers(params);
      applyWorkload();
      for (const { apply } of linked) apply();
      if (linked.length > 0) setCards(linked.map(({ card }) => card));
    },
    openFile(file, name) {
      if (file.kind !== 'benchmark') throw new InputError('This view opens benchmark results.');
      results.add(name, file.result, { said: [], isSaved: true });
      // By the next frame this view is on show.
      requestAnimationFrame(() => results.element.scrollIntoView());
    },
    openOtherFile: workload.usePrompts,
  };
}
