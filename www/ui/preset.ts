import { type Preset, presets } from 'streamgauge/simulate';
import { h, hint } from './dom.js';
import { selectField } from './fields.js';

const byId = new Map<string, Preset>(Object.entries(presets));

export interface PresetField {
  element: HTMLElement;
  readonly id: string;
  readonly chosen: Preset | undefined;
  /** Shows preset `id` if these numbers are still its own, and otherwise none. */
  keepIfSame(speed: { ttft: number; rate: number }, id?: string): void;
}

/** A choice of published speeds, each shown as the claim that it is. */
export function presetField(onChoose: (preset: Preset | undefined) => void): PresetField {
  let id = '';
  const claim = hint();
  const labels = Object.fromEntries([...byId].map(([key, { label }]) => [key, label]));
  const select = selectField<string>(
    { label: 'Preset', options: { '': 'Your own numbers', ...labels } },
    (next) => {
      show(next);
      onChoose(byId.get(id));
    },
  );

  function show(next: string): void {
    select.set((id = next));
    const preset = byId.get(id);
    const standIn = preset?.ttftClaimed ? '' : ' The time to first token is a stand-in.';
    claim.textContent = preset
      ? `A claim, not a measurement: ${preset.claim} (${preset.claimedBy}).${standIn}`
      : '';
  }
  return {
    element: h('div', { class: 'preset' }, select.element, claim),
    get id() {
      return id;
    },
    get chosen() {
      return byId.get(id);
    },
    keepIfSame({ ttft, rate }, candidate = id) {
      const preset = byId.get(candidate);
      show(preset?.ttftMs === ttft && preset.tokensPerSecond === rate ? candidate : '');
    },
  };
}
