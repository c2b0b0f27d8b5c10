import type { Timeline } from 'streamgauge/simulate';
import { formatCount, formatMs, formatRate } from '../../js/views/format.js';
import { saveJson } from '../files/save.js';
import { button, h } from '../ui/dom.js';
import { form } from '../ui/fields.js';
import { presetField } from '../ui/preset.js';
import { LANE, type LaneValues, SHOW } from './settings.js';
import { type Runner, createPlayer } from './stage.js';

export interface Lane {
  element: HTMLElement;
  readonly values: LaneValues;
  readonly presetId: string;
  /** Takes its place in a race of `laneCount`. */
  enter(letter: string, timeline: Timeline, laneCount: number): Runner;
}

function describe({ ttft, show, jitter, stalls, reasoning, buffer }: LaneValues): string {
  const parts = [
    `starts after ${formatMs(ttft)}`,
    reasoning > 0 && 'reasons first',
    jitter > 0 && 'uneven',
    stalls > 0 && formatCount(stalls, 'stall'),
    buffer > 0 && 'buffered',
    `shown ${SHOW.options[show].toLowerCase()}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function createLane(
  initial: LaneValues,
  presetId: string,
  on: { change(): void; remove(lane: Lane): void },
): Lane {
  let current: Timeline | undefined;
  const player = createPlayer();
  const { values, fields, set } = form(LANE, initial, () => {
    preset.keepIfSame(values);
    on.change();
  });
  const preset = presetField((chosen) => {
    if (chosen) set({ ttft: chosen.ttftMs, rate: chosen.tokensPerSecond });
    on.change();
  });
  preset.keepIfSame(values, presetId);

  const remove = button('Remove lane', () => on.remove(lane));
  const more = h(
    'details',
    {},
    h('summary', {}, 'Chunks, reasoning and buffering'),
    h('div', { class: 'fields pairs' }, fields.stall, fields.chunk, fields.reasoning, fields.buffer),
  );
  const settings = h(
    'details',
    // On a phone the lanes are stacked, and their settings would push the other lanes off the screen.
    { class: 'lane-settings', open: matchMedia('(width >= 640px)').matches },
    h('summary', {}, 'Settings'),
    h(
      'div',
      { class: 'stack' },
      [fields.rate, fields.ttft, fields.jitter, fields.stalls],
      [fields.show, preset.element, more],
      h(
        'div',
        { class: 'row' },
        button('Save trace', () => saveJson('trace', current?.trace)),
        remove,
      ),
    ),
  );
  const lane: Lane = {
    element: h('section', { class: 'lane' }, player, settings),
    values,
    get presetId() {
      return preset.id;
    },
    enter(letter, timeline, laneCount) {
      current = timeline;
      lane.element.ariaLabel = `Lane ${letter}`;
      remove.disabled = laneCount === 1;
      const subtitle = [preset.chosen && `${preset.chosen.label}, as claimed`, describe(values)];
      return {
        letter,
        title: formatRate(values.rate),
        subtitle: subtitle.filter(Boolean).join(': '),
        note: values.show === 'as-it-comes' ? '' : values.show.replace('-', ' '),
        timeline,
        reveal: values.show,
        player,
      };
    },
  };
  return lane;
}
