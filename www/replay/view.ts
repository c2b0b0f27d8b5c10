import type { Report, Trace } from 'streamgauge';
import { type WhatIf, timeline, whatIf } from 'streamgauge/simulate';
import { saveJson } from '../files/save.js';
import { InputError, messageOf } from '../input/error.js';
import type { Choice, Settings, Values } from '../input/settings.js';
import { refuseLeftovers, takeSettings, writeSettings } from '../links/settings.js';
import { packTrace, unpackTrace } from '../links/trace.js';
import { showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { SHOW, TEXT } from '../simulate/settings.js';
import { createPlayer, createStage } from '../simulate/stage.js';
import { button, fill, h, hint, panel, viewHeading } from '../ui/dom.js';
import { form, selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { reportDetails } from '../ui/report.js';
import EXAMPLES from './examples.json';

type Example = keyof typeof EXAMPLES;

interface Stream {
  name: string;
  trace: Trace;
  report?: Report;
  example?: Example;
}

const WHAT_IF: Choice<Exclude<WhatIf, 'ideal'>> = {
  label: 'What if',
  options: { 'no-buffering': 'No buffering', 'half-ttft': 'Half the TTFT', 'double-rate': 'Twice the rate' },
};
const SETTINGS = { whatif: WHAT_IF, show: SHOW, text: TEXT } satisfies Settings;
const DEFAULTS: Values<typeof SETTINGS> = { whatif: 'no-buffering', show: 'as-it-comes', text: 'prose' };
const EXAMPLE = { example: { label: 'Example', options: EXAMPLES } } satisfies Settings;

/** The site's build analyzes these recordings, so they have exact counts without the tokenizer. */
async function loadExamples(): Promise<Stream[]> {
  const response = await fetch('demo/examples.json');
  if (!response.ok) throw new Error(`demo/examples.json answered ${response.status}`);
  const reports = (await response.json()) as Record<Example, Report>;
  return (Object.keys(EXAMPLES) as Example[]).map((example) => {
    const report = reports[example];
    return { name: EXAMPLES[example], trace: report.trace, report, example };
  });
}

export async function createView(shell: Shell): Promise<View> {
  const streams = await loadExamples();
  let stream = streams[0] as Stream;
  const stage = createStage();
  const players = [createPlayer(), createPlayer(), createPlayer()] as const;
  const about = h('div', { class: 'stack' });
  const { values, fields, set } = form(SETTINGS, DEFAULTS, changed);
  const chooser = selectField<string>({ label: 'Measured stream', options: {} }, (index) => {
    stream = streams[Number(index)] ?? stream;
    changed();
  });

  async function prepare({ trace, report }: Stream, { whatif, show, text }: typeof values) {
    const lanes = [
      {
        title: report?.simulated ? 'Simulated' : 'As measured',
        subtitle: 'each chunk at the time that it came',
        trace,
        player: players[0],
      },
      {
        title: 'Constant rate',
        subtitle: 'the same first and last token, evenly between',
        trace: await whatIf(trace, 'ideal'),
        player: players[1],
      },
      {
        title: WHAT_IF.options[whatif],
        subtitle:
          whatif === 'no-buffering'
            ? 'an estimate: each burst spread over its silence'
            : 'the same stream with this one change',
        trace: await whatIf(trace, whatif),
        player: players[2],
      },
    ];
    return Promise.all(
      lanes.map(async ({ trace, ...lane }, index) => ({
        ...lane,
        letter: 'ABC'.charAt(index),
        reveal: show,
        timeline: await timeline(trace, { sample: text }),
      })),
    );
  }

  const run = latestOnly(
    () => prepare(stream, values),
    (runners) => {
      const { trace, report } = stream;
      chooser.setOptions(Object.fromEntries(streams.map(({ name }, index) => [index, name])));
      chooser.set(String(streams.indexOf(stream)));
      stage.race(runners);
      fill(
        about,
        trace.chunks.length === 0 &&
          h('p', {}, 'This request brought no output, so there is nothing to play.'),
        report
          ? reportDetails(report)
          : hint('This is a trace alone: it has times and counts, and no diagnosis.'),
        h(
          'div',
          { class: 'row' },
          report && button('Save report', () => saveJson('report', report)),
          button('Save trace', () => saveJson('trace', trace)),
        ),
      );
    },
    (error) => showProblem(`This stream cannot be replayed. ${messageOf(error)}`),
  );
  function changed(): void {
    void run();
    shell.settingsChanged();
  }
  /** Tries the stream out first, so that one that cannot be played leaves the view as it was. */
  async function choose(next: Stream, settings = values): Promise<void> {
    await prepare(next, settings);
    const same = streams.findIndex(({ name }) => name === next.name);
    streams[same < 0 ? streams.length : same] = stream = next;
    set(settings);
    await run();
  }
  await run();

  return {
    element: h(
      'div',
      { class: 'view' },
      viewHeading(
        'Replay a real stream',
        'Measured timing with stand-in words, beside what it could have been. Drop a report, a trace or a recording here to see your own.',
      ),
      h(
        'div',
        { class: 'toolbar replay-settings' },
        chooser.element,
        fields.whatif,
        fields.show,
        fields.text,
      ),
      stage.element,
      h(
        'div',
        { class: 'lanes', 'data-count': 3 },
        players.map((player) => h('div', { class: 'lane' }, player)),
      ),
      panel('What was measured', about),
    ),
    show: stage.show,
    hide: stage.hide,
    async link() {
      const params = writeSettings(new URLSearchParams(), SETTINGS, values);
      if (stream.example) params.set('example', stream.example);
      else params.set('trace', await packTrace(stream.trace));
      return params;
    },
    async openLink(params) {
      const settings = takeSettings(params, SETTINGS, DEFAULTS);
      const { example } = takeSettings(params, EXAMPLE, { example: 'nginx-tls' });
      const packed = params.get('trace');
      params.delete('trace');
      refuseLeftovers(params);
      const linked = packed === null ? undefined : { name: 'From a link', trace: await unpackTrace(packed) };
      await choose(linked ?? streams.find((known) => known.example === example) ?? stream, settings);
    },
    async openFile(file, name) {
      if (file.kind === 'trace') return choose({ name, trace: file.trace });
      if (file.kind !== 'report') throw new InputError('Replay takes one stream.');
      return choose({ name, trace: file.report.trace, report: file.report });
    },
  };
}
