import { type Use, plan } from 'streamgauge/simulate';
import { formatMs } from '../../js/views/format.js';
import { clauseOf } from '../input/error.js';
import { refuseLeftovers, takeSettings, writeSettings } from '../links/settings.js';
import type { Shell, View } from '../shell/view.js';
import { createChart } from '../ui/chart.js';
import { fill, h, panel, viewHeading } from '../ui/dom.js';
import { form } from '../ui/fields.js';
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
  serviceOf,
  workloadOf,
} from './settings.js';

const DECIDING = { 'first-answer': 'first text', 'first-sentence': 'first sentence', total: 'total time' };

export async function createView(shell: Shell): Promise<View> {
  let use: Use = 'chat';
  // Each use keeps its own numbers while another is looked at.
  const entered: Partial<Record<Use, WorkValues>> = {};
  const work = form(WORK, USES[use].defaults, changed);
  const workFields = h('div', { class: 'fields' });
  const a = createServiceCard('A', DEFAULT_SERVICES.a, changed);
  const b = createServiceCard('B', DEFAULT_SERVICES.b, changed);
  const verdict = h('p', { class: 'verdict', 'aria-live': 'polite' });
  const crossing = h('p');
  const chart = createChart();
  const uses = segmented(USE.use, (next) => {
    setUse(next, entered[next] ?? USES[next].defaults);
    changed();
  });

  function setUse(next: Use, values: WorkValues): void {
    entered[use] = { ...work.values };
    uses.set((use = next));
    work.set(values);
    fill(
      workFields,
      USES[use].fields.map((key) => work.fields[key]),
    );
  }

  const calculate = latestOnly(
    async () => {
      const workload = workloadOf(use, work.values);
      const [ofA, ofB] = await Promise.all([
        plan(workload, serviceOf(a.values)),
        plan(workload, serviceOf(b.values)),
      ]);
      const data = await chartCrossover(
        { ttftMs: ofA.ttftMs, tokensPerSecond: a.values.rate },
        { ttftMs: ofB.ttftMs, tokensPerSecond: b.values.rate },
        work.values.tokens + work.values.reasoning,
      );
      return { ofA, ofB, data };
    },
    ({ ofA, ofB, data }) => {
      a.show(ofA, use);
      b.show(ofB, use);
      const [inA, inB] = [formatMs(ofA.decidingMs), formatMs(ofB.decidingMs)];
      const outcome =
        inA === inB
          ? `A and B are level at ${inA}`
          : ofA.decidingMs < ofB.decidingMs
            ? `A is ahead, ${inA} against ${inB}`
            : `B is ahead, ${inB} against ${inA}`;
      verdict.textContent = `${USE.use.options[use]} is judged by ${DECIDING[ofA.decidedBy]}: ${outcome}.`;
      crossing.textContent = data.description;
      chart.draw(data);
    },
    (error) =>
      (verdict.textContent = `This cannot be planned: ${clauseOf(error)}. The figures below are the last that could.`),
  );
  function changed(): void {
    void calculate();
    shell.settingsChanged();
  }
  setUse(use, USES[use].defaults);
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
        h('div', { class: 'workload' }, uses.element, workFields),
        verdict,
      ),
      h('div', { class: 'columns' }, a.element, b.element),
      panel('Where the faster rate overtakes', crossing, chart.element),
    ),
    link() {
      const params = writeSettings(new URLSearchParams({ use }), WORK, work.values);
      return writeSettings(writeSettings(params, SERVICE, a.values, 'a.'), SERVICE, b.values, 'b.');
    },
    async openLink(params) {
      const linked = takeSettings(params, { ...USE }, { use: 'chat' });
      const values = takeSettings(params, WORK, USES[linked.use].defaults);
      const service = (letter: 'a' | 'b') => {
        // A link that was written by hand may give a time to first token and no more.
        const wait = params.has(`${letter}.ttft`) ? 'total' : 'parts';
        return takeSettings(params, SERVICE, { ...DEFAULT_SERVICES[letter], wait }, `${letter}.`);
      };
      const [ofA, ofB] = [service('a'), service('b')];
      refuseLeftovers(params);
      setUse(linked.use, values);
      a.set(ofA);
      b.set(ofB);
      await calculate();
    },
  };
}
