// The figures under a player: what its way of showing costs the reader.
import { fill, h } from '../views/dom.js';
import { formatCount, formatMs, formatRate } from '../views/format.js';
import type { Reveal, Timeline } from './timeline.js';

function figure(name: string, value: string, note?: string | null): HTMLElement {
  return h('div', {}, h('dt', {}, name), h('dd', {}, value, note && h('small', {}, note)));
}

export class PlayerFigures {
  readonly element = h('dl', { part: 'figures' });
  #shown: { run: Timeline | null; reveal: Reveal } | undefined;

  show(run: Timeline | null, reveal: Reveal): void {
    if (this.#shown?.run === run && this.#shown.reveal === reveal) return;
    this.#shown = { run, reveal };
    const [view, screen] = [run?.views[reveal], run?.screen(reveal)];
    const [lag, freezes] = [screen?.lagMs, screen?.freezes.length ?? 0];
    const [first, later] = [view?.firstFreezeMs ?? 0, screen?.longestFreezeMs ?? 0];
    const count = freezes + (first ? 1 : 0);
    fill(
      this.element,
      figure('First visible text', formatMs(view?.firstVisibleMs)),
      figure('Total time', formatMs(view?.totalMs)),
      figure('Reader wait', formatMs(view?.readerWaitMs)),
      figure(
        'Rate on screen',
        formatRate(screen?.tokensPerSecond),
        screen && formatCount(screen.updates, 'update'),
      ),
      figure('Lag', formatMs(lag && Math.round(lag.p50)), lag && `up to ${formatMs(Math.round(lag.max))}`),
      figure(
        'Freeze',
        formatMs(screen && Math.max(first, later)),
        screen && (first > later ? 'before any text' : count ? `longest of ${count}` : 'none'),
      ),
    );
  }
}
