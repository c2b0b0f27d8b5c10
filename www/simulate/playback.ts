// What Simulate and Replay share: play, pause and scrub, over a strip for each lane on one time axis.
import 'streamgauge/simulate';
import type { Reveal, StreamgaugePlayer, Timeline } from 'streamgauge/simulate';
import { formatMs } from 'streamgauge/views';
import type { Settings } from '../input/settings.js';
import { takeSettings } from '../links/settings.js';
import { badge, button, fill, h, setText, svg } from '../ui/dom.js';
import { paintRange } from '../ui/slider.js';
import { Clock } from './clock.js';

const STRIP_POINTS = 600;
/** Gives some width to an answer that appears all at once. */
const STRIP_TAIL = 5;
const STRIP_HEIGHT = 100;
const SCRUB_STEPS = 1000;
const SCRUB_KEY_STEPS: Record<string, number> = {
  ArrowLeft: -10,
  ArrowDown: -10,
  ArrowRight: 10,
  ArrowUp: 10,
};
const PAUSE = { at: { label: 'Paused at', unit: 'ms', min: 0, max: 1e13 } } satisfies Settings;

/** A lane as the playback sees it. */
export interface Track {
  letter: string;
  title: string;
  subtitle: string;
  /** Tells its strip from another of the same title. */
  note?: string;
  timeline: Timeline;
  reveal: Reveal;
  player: StreamgaugePlayer;
}

export interface Playback {
  element: HTMLElement;
  /** Starts these from the beginning, unless the user has paused to look at a moment or wants less motion. */
  race(tracks: Track[]): void;
  /** Adds the moment to a link, if the user has paused to look at one. */
  write(params: URLSearchParams): URLSearchParams;
  /** Checks and takes a link's moment. Call the result once the link's race has been set. */
  take(params: URLSearchParams): () => void;
  show(): void;
  hide(): void;
}

const prefersStill = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;

export function createPlayer(): StreamgaugePlayer {
  return h('streamgauge-player', { markdown: true });
}

/** The share of the answer on show over time, as a filled shape: a stall is a plateau, a burst a step. */
function shape({ timeline, reveal }: Track, durationMs: number): string {
  let path = `M0 ${STRIP_HEIGHT}`;
  for (let x = 0; x <= STRIP_POINTS; x++) {
    const shown =
      timeline.at((durationMs * x) / STRIP_POINTS, reveal).answerTokens / (timeline.answerTokens || 1);
    path += `L${x} ${(STRIP_HEIGHT * (1 - shown)).toFixed(1)}`;
    if (shown === 1) return `${path}h${STRIP_TAIL}V${STRIP_HEIGHT}Z`;
  }
  return `${path}V${STRIP_HEIGHT}Z`;
}

function strip(track: Track, durationMs: number): HTMLElement {
  const d = shape(track, durationMs);
  const box = { viewBox: `0 0 ${STRIP_POINTS + STRIP_TAIL} ${STRIP_HEIGHT}`, preserveAspectRatio: 'none' };
  const layer = (name: string): SVGElement => svg('svg', { ...box, class: name }, svg('path', { d }));
  return h(
    'div',
    { class: 'strip' },
    badge(track.letter),
    h('span', { class: 'strip-title' }, track.title, track.note && h('small', {}, track.note)),
    h('div', { class: 'strip-shape' }, layer('to-come'), layer('played')),
    h('span', { class: 'strip-total' }, formatMs(track.timeline.views[track.reveal].totalMs)),
  );
}

/** The controls stay in sight for as long as any of `lanes` is. */
export function createPlayback(lanes: HTMLElement, onChange: () => void): Playback {
  let tracks: Track[] = [];
  let shown = false;
  let heldByUser = false;
  const clock = new Clock(draw);
  const toggle = button('Pause', () => (clock.playing ? hold(clock.atMs) : resume()), { class: 'primary' });
  const restart = button('Restart', () => resume(0));
  const scrubber = h('input', { type: 'range', max: SCRUB_STEPS, value: 0, 'aria-label': 'Time' });
  const time = h('span', { class: 'playback-time' });
  // The lanes below say all of this in words.
  const strips = h('div', { class: 'strips', 'aria-hidden': 'true' });

  function hold(atMs: number): void {
    heldByUser = true;
    clock.pause(atMs);
    onChange();
  }
  function resume(fromMs?: number): void {
    heldByUser = false;
    clock.play(fromMs);
    onChange();
  }
  function playIfWatched(): void {
    if (shown && !heldByUser && !document.hidden && !prefersStill()) clock.play();
  }
  function begin(heldAtMs: number | undefined): void {
    heldByUser = heldAtMs !== undefined;
    clock.pause(heldAtMs ?? (prefersStill() ? clock.durationMs : 0));
    playIfWatched();
  }
  // A link that was opened in a background tab would have finished its race before anyone looked.
  document.addEventListener('visibilitychange', () => clock.atMs === 0 && playIfWatched());

  function draw(): void {
    const { atMs, durationMs, playing } = clock;
    for (const { player } of tracks) player.currentMs = atMs;
    const progress = durationMs > 0 ? atMs / durationMs : 0;
    strips.style.setProperty('--progress', String(progress));
    scrubber.valueAsNumber = progress * SCRUB_STEPS;
    paintRange(scrubber);
    // A screen reader would read out every frame's value.
    scrubber.setAttribute('aria-valuetext', playing ? 'playing' : formatMs(atMs));
    setText(toggle, playing ? 'Pause' : 'Play');
    setText(time, formatMs(Math.round(atMs)));
  }
  const scrubTo = (step: number): void => hold((clock.durationMs * step) / SCRUB_STEPS);
  scrubber.addEventListener('input', () => scrubTo(scrubber.valueAsNumber));
  scrubber.addEventListener('keydown', (event) => {
    const steps = SCRUB_KEY_STEPS[event.key];
    if (steps === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    scrubTo(scrubber.valueAsNumber + steps);
  });

  return {
    element: h(
      'div',
      { class: 'playback' },
      h(
        'section',
        { class: 'panel transport', 'aria-label': 'Playback' },
        h('div', { class: 'row' }, toggle, restart),
        scrubber,
        time,
      ),
      h(
        'div',
        { class: 'panel shapes' },
        strips,
        h('p', { class: 'hint strips-key' }, 'Each shape is how much of the answer is on screen over time.'),
      ),
      lanes,
    ),
    race(next) {
      const keepMoment = heldByUser && !clock.ended;
      tracks = next;
      clock.durationMs = Math.max(0, ...next.map(({ timeline, reveal }) => timeline.views[reveal].totalMs));
      for (const { player, timeline, reveal, letter, title, subtitle } of next) {
        const heading = h('h2', {}, badge(letter), title);
        fill(player, h('div', { slot: 'label', class: 'lane-label' }, heading, h('p', {}, subtitle)));
        player.setAttribute('label', `Lane ${letter}`);
        player.reveal = reveal;
        player.timeline = timeline;
      }
      fill(
        strips,
        next.map((track) => strip(track, clock.durationMs)),
      );
      begin(keepMoment ? clock.atMs : undefined);
    },
    write(params) {
      if (heldByUser) params.set('at', String(Number(clock.atMs.toFixed(3))));
      return params;
    },
    take(params) {
      const atMs = params.has('at') ? takeSettings(params, PAUSE, { at: 0 }).at : undefined;
      return () => begin(atMs);
    },
    show() {
      shown = true;
      playIfWatched();
    },
    hide() {
      shown = false;
      clock.pause();
    },
  };
}
