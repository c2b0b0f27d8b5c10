// One service's card: its speed, and what the plan makes of it.
import type { Plan, PlanPhase, Use } from 'streamgauge/simulate';
import { duration, waterfall } from 'streamgauge/views';
import { badge, figure, fill, h } from '../ui/dom.js';
import { form } from '../ui/fields.js';
import { presetField } from '../ui/preset.js';
import { SERVICE, type ServiceValues, carriedOver } from './settings.js';

const PHASE_LABELS: Record<PlanPhase, string> = {
  'before-request': 'Retrieval',
  handshake: 'New connection',
  'round-trip': 'Round trip',
  gateway: 'Gateway',
  queue: 'Queue',
  prefill: 'Prefill',
  ttft: 'To first token',
  reasoning: 'Reasoning',
  streaming: 'Streaming',
  tools: 'Tools',
};

export interface ServiceCard {
  element: HTMLElement;
  readonly values: ServiceValues;
  readonly presetId: string;
  /** Its preset claims no time to first token, so that figure is made up. */
  readonly hasStandIn: boolean;
  set(values: ServiceValues, presetId: string): void;
  show(plan: Plan, use: Use): void;
}

function figures(plan: Plan, use: Use): HTMLElement[] {
  const deciding = (name: Plan['decidedBy']): string => (plan.decidedBy === name ? 'what decides' : '');
  return [
    use === 'voice'
      ? figure('First sentence', duration(plan.firstSentenceMs), deciding('first-sentence'))
      : figure('First text', duration(plan.firstAnswerMs), deciding('first-answer')),
    figure('Total time', duration(plan.totalMs), deciding('total')),
    ...(plan.consumerWaitMs === null
      ? []
      : [
          figure(
            use === 'voice' ? 'Speech runs dry' : 'Reader wait',
            duration(plan.consumerWaitMs),
            plan.consumerWaitMs > 0 ? 'decides too' : '',
          ),
        ]),
  ];
}

export function createServiceCard(letter: string, initial: ServiceValues, onChange: () => void): ServiceCard {
  const result = h('div', { class: 'stack plan-result' });
  const { values, fields, set } = form(SERVICE, initial, (key) => {
    if (key === 'wait') set(carriedOver(values));
    changed();
  });
  const preset = presetField((chosen) => {
    if (chosen) set({ wait: 'total', ttft: chosen.ttftMs, rate: chosen.tokensPerSecond });
    changed();
  });
  const parts = h(
    'div',
    { class: 'fields' },
    fields.rtt,
    fields.handshake,
    fields.gateway,
    fields.queue,
    fields.prefill,
  );

  function arrange(presetId = preset.id): void {
    parts.hidden = values.wait === 'total';
    fields.ttft.hidden = !parts.hidden;
    preset.keepIfSame(values, parts.hidden ? presetId : '');
  }
  function changed(): void {
    arrange();
    onChange();
  }
  arrange();

  return {
    element: h(
      'section',
      { class: 'panel', 'aria-label': `Service ${letter}` },
      h('h2', {}, badge(letter), 'Service'),
      h(
        'div',
        { class: 'stack' },
        fields.rate,
        h('div', { class: 'fields wide' }, fields.wait, preset.element),
        fields.ttft,
        parts,
      ),
      result,
    ),
    values,
    get presetId() {
      return preset.id;
    },
    get hasStandIn() {
      return preset.chosen?.ttftClaimed === false;
    },
    set(next, presetId) {
      set(next);
      arrange(presetId);
    },
    show(plan, use) {
      const steps = plan.phases.map((phase) => ({ ...phase, label: PHASE_LABELS[phase.name] }));
      fill(
        result,
        h('dl', { class: 'figures' }, figures(plan, use)),
        waterfall(steps, plan.dominantPhase),
        h('p', { class: 'finding' }, plan.advice),
      );
    },
  };
}
