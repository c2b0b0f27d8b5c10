import { formatMs } from 'streamgauge/views';
import { saveJson } from '../files/save.js';
import { messageOf } from '../input/error.js';
import type { Settings, Values } from '../input/settings.js';
import { refuseLeftovers, takeSettings, writeSettings } from '../links/settings.js';
import { packReport, packTrace, unpackReport, unpackTrace } from '../links/trace.js';
import { showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { createPlayback, createPlayer } from '../simulate/playback.js';
import { SHOW, TEXT } from '../simulate/settings.js';
import { button, fill, h, hint, panel, viewHeading } from '../ui/dom.js';
import { form, selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { reportDetails } from '../ui/report.js';
import EXAMPLES from './examples.json';
import { WHAT_IF, lanesOf, leadOf } from './lanes.js';
import { type Stream, addStream, loadExamples, streamOf } from './streams.js';

const SETTINGS = { whatif: WHAT_IF, show: SHOW, text: TEXT } satisfies Settings;
const DEFAULTS: Values<typeof SETTINGS> = { whatif: 'no-buffering', show: 'as-it-comes', text: 'prose' };
const EXAMPLE = { example: { label: 'Example', options: EXAMPLES } } satisfies Settings;
const LINKED_NAME = 'From a link';

async function takeLinkedStream(params: URLSearchParams): Promise<Stream | undefined> {
  const name = params.has('report') ? 'report' : 'trace';
  const packed = params.get(name);
  params.delete(name);
  if (packed === null) return undefined;
  if (name === 'report') return streamOf(await unpackReport(packed), LINKED_NAME);
  return { name: LINKED_NAME, trace: await unpackTrace(packed) };
}

function describe({ trace, report }: Stream): HTMLElement {
  return h(
    'div',
    { class: 'stack' },
    trace.simulated && h('p', {}, 'This stream was simulated, so its times are not a real model’s.'),
    leadOf(report) > 0 &&
      hint(`The lanes count from the user’s Send, ${formatMs(leadOf(report))} before the request.`),
    trace.chunks.length === 0 && h('p', {}, 'This request brought no output, so there is nothing to play.'),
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
}

export async function createView(shell: Shell): Promise<View> {
  const streams = await loadExamples();
  let stream = streams[0] as Stream;
  const grid = h('div', { class: 'lanes' });
  const playback = createPlayback(grid, shell.settingsChanged);
  const about = h('div');
  const { values, fields, set } = form(SETTINGS, DEFAULTS, changed);
  const chooser = selectField<string>({ label: 'Measured stream', options: {} }, (index) => {
    stream = streams[Number(index)] ?? stream;
    changed();
  });

  const run = latestOnly(
    () => lanesOf(stream, values),
    (lanes) => {
      const tracks = lanes.map((lane, index) => ({
        ...lane,
        letter: 'ABCD'.charAt(index),
        player: createPlayer(),
      }));
      chooser.setOptions(Object.fromEntries(streams.map(({ name }, index) => [index, name])));
      chooser.set(String(streams.indexOf(stream)));
      grid.dataset.count = String(tracks.length);
      fill(grid, ...tracks.map(({ player }) => h('div', { class: 'lane' }, player)));
      playback.race(tracks);
      fill(about, describe(stream));
    },
    (error) => showProblem(`This stream cannot be replayed. ${messageOf(error)}`),
  );
  function changed(): void {
    void run();
    shell.settingsChanged();
  }
  /** Tries the stream out first, so that one that cannot be played leaves the view as it was. */
  async function choose(next: Stream, settings = values): Promise<void> {
    await lanesOf(next, settings);
    stream = addStream(streams, next);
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
      playback.element,
      panel('What was measured', about),
    ),
    show: playback.show,
    hide: playback.hide,
    async link() {
      const params = writeSettings(new URLSearchParams(), SETTINGS, values);
      const { example, report, trace } = stream;
      if (example) params.set('example', example);
      else if (report) params.set('report', await packReport(report));
      else params.set('trace', await packTrace(trace));
      return playback.write(params);
    },
    async openLink(params) {
      const settings = takeSettings(params, SETTINGS, DEFAULTS);
      const { example } = takeSettings(params, EXAMPLE, { example: 'nginx-tls' });
      const linked = await takeLinkedStream(params);
      const goToMoment = playback.take(params);
      refuseLeftovers(params);
      await choose(linked ?? streams.find((known) => known.example === example) ?? stream, settings);
      goToMoment();
    },
    openFile: (file, name) => choose(streamOf(file, name)),
  };
}
