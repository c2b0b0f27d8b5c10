import { type Report, wrapFetch } from 'streamgauge';
import { preload, warmUpMarkdown } from 'streamgauge/simulate';
import { describeOutcome, formatAddress, formatCount } from 'streamgauge/views';
import 'streamgauge/widget';
import { saveJson } from '../files/save.js';
import { messageOf } from '../input/error.js';
import type { Settings } from '../input/settings.js';
import { refuseLeftovers, takeSettings } from '../links/settings.js';
import { listRecordings, recordingUrl } from '../shell/demo-server.js';
import { showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { connectionFields } from '../ui/connection.js';
import { button, h, hint, viewHeading } from '../ui/dom.js';
import { type Answer, createAnswer } from './answer.js';
import { createChat } from './chat.js';
import { type ChatRequest, type Message, chatUrl, streamChat } from './client.js';
import { atOnce } from './renderings.js';
import { SCENARIOS, type Scenario, type ScenarioId, simulate } from './scenarios.js';

type Source = ScenarioId | 'endpoint';

const SOURCES: Record<Source, Pick<Scenario, 'label' | 'about'>> = {
  ...SCENARIOS,
  endpoint: { label: 'Your endpoint', about: 'OpenAI-compatible' },
};
const IDS = Object.keys(SOURCES) as Source[];
const SETTINGS = {
  scenario: {
    label: 'Scenario',
    options: Object.fromEntries(IDS.map((id) => [id, id])) as Record<Source, string>,
  },
} satisfies Settings;

interface Target extends Omit<ChatRequest, 'messages'> {
  caption: string;
  /** It is sent the conversation so far. A scenario is sent its one prompt, as when it was recorded. */
  remembers?: boolean;
  /** The simulator makes its answers. */
  isMadeUp?: boolean;
  rendering?: Scenario['rendering'];
}

export async function createView(shell: Shell): Promise<View> {
  const [recordings] = await Promise.all([listRecordings(), preload()]);
  warmUpMarkdown();
  let source: Source = 'smooth';
  let running: { abort: AbortController; answer: Answer } | undefined;
  /** By address: what was said to one endpoint is not sent on to another. */
  const conversations = new Map<string, Message[]>();
  const reports: Report[] = [];
  /** Of one's own endpoint: a scenario can be played again. */
  const unsaved = new Set<Report>();
  addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());

  const chat = createChat(send, stop);
  const connection = connectionFields(shell.settingsChanged);
  const endpointPanel = h(
    'section',
    { class: 'panel own-endpoint', 'aria-label': 'Your endpoint' },
    connection.element,
  );
  const scenarioNote = hint(
    recordings.length > 0
      ? 'A scenario gives the same answer whatever you type. For real answers, use your own endpoint.'
      : 'There is no demo server here, so the simulator plays the scenarios. With streamgauge demo they are real recordings, over HTTP.',
  );
  const widget = document.createElement('streamgauge-widget');
  widget.toggleAttribute('inline', true);
  const widgetPlace = h('div');
  const saveAll = button('Save all reports', saveReports, { disabled: true });

  function saveReports(): void {
    saveJson('reports', reports);
    unsaved.clear();
  }

  function target(): Target | undefined {
    if (source === 'endpoint') {
      const typed = connection.read();
      if (!typed) return void endpointPanel.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
      return { ...typed, url: chatUrl(typed.url), fetch, caption: typed.url.host, remembers: true };
    }
    const scenario: Scenario = SCENARIOS[source];
    const { recording, rendering } = scenario;
    return recording && recordings.includes(recording)
      ? {
          url: recordingUrl(recording),
          fetch,
          caption: 'A recording of a small model, replayed over HTTP',
          rendering,
        }
      : {
          url: `simulated/${source}/v1/chat/completions`,
          fetch: simulate(scenario),
          caption: 'Simulated, with stand-in text',
          isMadeUp: true,
          rendering,
        };
  }

  function stop(): void {
    running?.answer.hurry();
    running?.abort.abort();
  }

  async function converse(to: Target, prompt: string): Promise<void> {
    const answer = createAnswer(to.caption, (to.rendering ?? atOnce)(), chat.change);
    const turn = (running = { abort: new AbortController(), answer });
    const messages = conversations.get(to.url) ?? [];
    const asked: Message = { role: 'user', content: prompt };
    // The widget hears of the request too: every observer on a page shares one measurement.
    const measured = wrapFetch(to.fetch, (report) => keep(report, answer, to), {
      match: () => true,
      root: chat.log,
      labels: { scenario: source },
      onUpdate: ({ simulated }) =>
        simulated && !to.isMadeUp && answer.remark('slowed by the widget’s Simulate'),
    });
    chat.addTurn(prompt, answer.element);
    chat.setBusy(true);
    const streaming = streamChat(
      { ...to, fetch: measured, messages: [...messages, asked] },
      turn.abort.signal,
      answer.add,
    );
    const problem = await streaming.then(
      (isStream) => void (isStream || answer.remark('sent whole: the endpoint did not stream')),
      (error: unknown) => (turn.abort.signal.aborted ? '' : messageOf(error)),
    );
    if (to.remembers && answer.text) {
      conversations.set(to.url, [...messages, asked, { role: 'assistant', content: answer.text }]);
    }
    await answer.finish(problem);
    if (running === turn) chat.setBusy(false);
  }

  function send(prompt: string): boolean {
    const to = target();
    if (!to) return false;
    stop();
    void converse(to, prompt);
    return true;
  }

  function keep(measured: Report, answer: Answer, to: Target): void {
    // A sign-in page ends in good order too, and the chat has said that it was no answer.
    if (measured.tokens.output === null && describeOutcome(measured) === null) return;
    const url = to.remembers ? formatAddress(new URL(to.url), to) : measured.request.url;
    const report = { ...measured, request: { ...measured.request, url } };
    if (to.remembers) unsaved.add(report);
    const number = reports.push(report);
    saveAll.disabled = false;
    saveAll.textContent = `Save ${formatCount(reports.length, 'report')}`;
    answer.showReport(report, {
      replay() {
        shell
          .open({ kind: 'report', report }, `Answer ${number} from Measure`)
          .catch((error: unknown) => showProblem(messageOf(error)));
      },
      save() {
        saveJson('report', report);
        unsaved.delete(report);
      },
    });
  }

  const buttons = IDS.map((id) =>
    button([SOURCES[id].label, h('small', {}, SOURCES[id].about)], () => {
      choose(id);
      shell.settingsChanged();
      if (id === 'endpoint') endpointPanel.querySelector('input')?.focus();
      else send(SCENARIOS[id].prompt);
    }),
  );
  function choose(next: Source): void {
    source = next;
    endpointPanel.hidden = next !== 'endpoint';
    scenarioNote.hidden = !endpointPanel.hidden;
    for (const [index, element] of buttons.entries()) element.ariaPressed = String(IDS[index] === next);
  }
  choose(source);

  return {
    element: h(
      'div',
      { class: 'view' },
      viewHeading(
        'Measure a chat',
        'An ordinary chat page, measured from Send to the painted text. See where each wait comes from.',
        saveAll,
      ),
      h('div', { class: 'scenarios', role: 'group', 'aria-label': 'Scenarios' }, buttons),
      scenarioNote,
      endpointPanel,
      h('div', { class: 'measure' }, chat.element, widgetPlace),
    ),
    show() {
      widgetPlace.append(widget);
    },
    hide() {
      stop();
      widget.remove();
    },
    link() {
      const params = new URLSearchParams({ scenario: source });
      if (source === 'endpoint') connection.write(params);
      return params;
    },
    openLink(params) {
      const { scenario } = takeSettings(params, SETTINGS, { scenario: 'smooth' });
      const connect = scenario === 'endpoint' ? connection.take(params) : undefined;
      refuseLeftovers(params);
      connect?.();
      choose(scenario);
    },
  };
}
