import { type Use, plan } from 'streamgauge/simulate';
import { formatCount, formatNumber } from 'streamgauge/views';
import { clauseOf } from '../input/error.js';
import { refuseLeftovers, takePreset, takeSettings, writeSettings } from '../links/settings.js';
import type { Shell, View } from '../shell/view.js';
import { createChart } from '../ui/chart.js';
import { fill, h, hint, panel, viewHeading } from '../ui/dom.js';
import { type Form, form } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { segmented } from '../ui/segmented.js';
import { chartCrossover } from './crossover.js';
import { createServiceCard } from './service.js';
import {
  DEFAULT_SERVICES,
  SERVICE,
  USE,
  USES,
  WORK,
  type WorkValues,
  hasManyCalls,
  serviceOf,
  workSettingsOf,
  workloadOf,
} from './settings.js';
import { describeLead, describeOpenLead, describeUsability } from './verdict.js';

function describeTotal({ calls, tokens, reasoning }: WorkValues): string {
  const each = tokens + reasoning;
  return `${formatCount(calls, 'call')} × ${formatNumber(each)} = ${formatCount(calls * each, 'token')} in all.`;
}

export async function createView(shell: Shell): Promise<View> {
  let use: Use = 'chat';
  // Each use keeps its own numbers while another is looked at.
  const forms: Partial<Record<Use, Form<typeof WORK>>> = {};
  const work = (): Form<typeof WORK> =>
    (forms[use] ??= form(workSettingsOf(use), USES[use].defaults, changed));
  const total = hint();
  const workFields = h('div', { class: 'fields' });
  const a = createServiceCard('A', DEFAULT_SERVICES.a, changed);
  const b = createServiceCard('B', DEFAULT_SERVICES.b, changed);
  const verdict = h('p', { class: 'verdict' });
  const usability = h('p');
  const crossing = h('p');
  const judgedOtherwise = hint(
    'This is the time to the last token. It does not decide a chat or a voice, where people follow the answer as it comes.',
  );
  const chart = createChart();
  const uses = segmented(USE.use, (next) => {
    setUse(next);
    changed();
  });

  function setUse(next: Use): void {
    uses.set((use = next));
    judgedOtherwise.hidden = hasManyCalls(use);
    fill(
      workFields,
      USES[use].fields.map((key) => work().fields[key]),
    );
  }

  const calculate = latestOnly(
    async () => {
      const workload = workloadOf(use, work().values);
      const [ofA, ofB] = await Promise.all([
        plan(workload, serviceOf(a.values)),
        plan(workload, serviceOf(b.values)),
      ]);
      const data = await chartCrossover(
        { ttftMs: ofA.ttftMs, tokensPerSecond: a.values.rate },
        { ttftMs: ofB.ttftMs, tokensPerSecond: b.values.rate },
        work().values.tokens + work().values.reasoning,
      );
      return { ofA, ofB, data };
    },
    ({ ofA, ofB, data }) => {
      a.show(ofA, use);
      b.show(ofB, use);
      total.textContent = hasManyCalls(use) ? describeTotal(work().values) : '';
      const standIns = [a.hasStandIn && 'A', b.hasStandIn && 'B'].filter((letter) => letter !== false);
      const caveat = standIns.length > 0 ? 'If the stand-in were right: ' : '';
      verdict.textContent = caveat ? describeOpenLead(use, ofA, ofB, standIns) : describeLead(use, ofA, ofB);
      usability.textContent = caveat + describeUsability(use, ofA, ofB);
      crossing.textContent = caveat + data.description;
      chart.draw(data);
    },
    (error) =>
      (verdict.textContent = `This cannot be planned: ${clauseOf(error)}. The figures below are the last that could.`),
  );
  function changed(): void {
    void calculate();
    shell.settingsChanged();
  }
  setUse(use);
  await calculate();

  return {
    element: h(
      'div',
      { class: 'view' },
      viewHeading(
        'Start sooner, or run faster?',
        'Describe the work and two services, and see which of the two matters for it.',
      ),
      h(
        'section',
        { class: 'panel', 'aria-label': 'Workload' },
        h('div', { class: 'workload' }, uses.element, h('div', { class: 'stack' }, workFields, total)),
        h('div', { 'aria-live': 'polite' }, verdict, usability),
      ),
      h('div', { class: 'columns' }, a.element, b.element),
      panel('Which finishes first', judgedOtherwise, crossing, chart.element),
    ),
    link() {
      const params = writeSettings(new URLSearchParams({ use }), WORK, work().values);
      for (const [letter, card] of Object.entries({ a, b })) {
        writeSettings(params, SERVICE, card.values, `${letter}.`);
        if (card.presetId) params.set(`${letter}.preset`, card.presetId);
      }
      return params;
    },
    async openLink(params) {
      const linked = takeSettings(params, { ...USE }, { use: 'chat' });
      const values = takeSettings(params, workSettingsOf(linked.use), USES[linked.use].defaults);
      const service = (letter: 'a' | 'b') => {
        // A link that was written by hand may give a time to first token and no more.
        const wait = params.has(`${letter}.ttft`) ? 'total' : 'parts';
        const speed = takeSettings(params, SERVICE, { ...DEFAULT_SERVICES[letter], wait }, `${letter}.`);
        return [speed, takePreset(params, `${letter}.`)] as const;
      };
      const [ofA, ofB] = [service('a'), service('b')];
      refuseLeftovers(params);
      setUse(linked.use);
      work().set(values);
      a.set(...ofA);
      b.set(...ofB);
      await calculate();
    },
  };
}
