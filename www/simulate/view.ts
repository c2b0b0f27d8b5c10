import { type Sample, type TextOptions, timeline } from 'streamgauge/simulate';
import { formatCount } from '../../js/views/format.js';
import { messageOf } from '../input/error.js';
import { refuseLeftovers, takeSettings, writeSettings } from '../links/settings.js';
import { showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { button, fill, h, hint, viewHeading } from '../ui/dom.js';
import { labelled, numberField, selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { type Lane, createLane } from './lane.js';
import {
  DEFAULT_LANE,
  DEFAULT_RACE,
  LANE,
  type LaneValues,
  LETTERS,
  OPENING_LANES,
  RACE,
  TEXT,
  profileOf,
} from './settings.js';
import { createStage } from './stage.js';

const MAX_OWN_TEXT = 200_000;
const TYPING_PAUSE_MS = 400;

async function lengthOf(text: TextOptions): Promise<number> {
  return (await timeline(profileOf(DEFAULT_LANE, 1), text)).answerTokens;
}

export async function createView(shell: Shell): Promise<View> {
  let race = { ...DEFAULT_RACE };
  let ownText = '';
  let lanes: Lane[] = [];
  const stage = createStage();
  const grid = h('div', { class: 'lanes' });

  const run = latestOnly(
    async () => {
      const entered = lanes;
      const text: TextOptions = ownText
        ? { text: ownText }
        : { sample: race.text, answerTokens: race.tokens };
      // Stalls are placed by the length, which for one's own text only the tokenizer knows.
      const tokens = text.answerTokens ?? (await lengthOf(text));
      const runs = entered.map(async (lane) => ({
        lane,
        run: await timeline(profileOf(lane.values, tokens), text),
      }));
      return { tokens, runs: await Promise.all(runs) };
    },
    ({ tokens, runs }) => {
      ownLength.textContent =
        ownText && `${formatCount(tokens, 'token')}. It stays in this tab, and a link leaves it out.`;
      stage.race(runs.map(({ lane, run }, index) => lane.enter('ABCD'.charAt(index), run, runs.length)));
    },
    (error) => showProblem(`This race cannot be run. ${messageOf(error)}`),
  );
  function changed(): void {
    void run();
    shell.settingsChanged();
  }

  function newLane(values: LaneValues, presetId = ''): Lane {
    return createLane(values, presetId, {
      change: changed,
      remove(gone) {
        setLanes(lanes.filter((lane) => lane !== gone));
        add.focus();
        changed();
      },
    });
  }
  function setLanes(next: Lane[]): void {
    lanes = next;
    fill(
      grid,
      lanes.map((lane) => lane.element),
    );
    grid.dataset.count = String(lanes.length);
    add.disabled = lanes.length === LETTERS.length;
  }
  const add = button('Add a lane', () => {
    const lane = newLane({ ...DEFAULT_LANE, rate: 150 });
    setLanes([...lanes, lane]);
    if (add.disabled) lane.element.querySelector<HTMLElement>('[type=range]')?.focus();
    changed();
  });

  /** A race of one whole sample becomes a race of the whole next one, so that its JSON or code is complete. */
  async function setSample(next: Sample): Promise<void> {
    const previous = race.text;
    race.text = next;
    const [before, after] = await Promise.all([lengthOf({ sample: previous }), lengthOf({ sample: next })]);
    if (race.tokens === before) length.set((race.tokens = after));
  }
  const textChoice = selectField<Sample | 'own'>(
    { ...TEXT, options: { ...TEXT.options, own: 'Your own…' } },
    async (choice) => {
      ownPanel.hidden = choice !== 'own';
      if (choice !== 'own') await setSample(choice);
      takeOwnText();
    },
  );
  const length = numberField(RACE.tokens, (tokens) => {
    race.tokens = tokens;
    changed();
  });
  const ownInput = h('textarea', { rows: 4, placeholder: 'Paste an answer from your own product' });
  const own = labelled('Your text', ownInput);
  const ownLength = hint();
  const ownPanel = h('div', { class: 'own-text', hidden: true }, own.element, ownLength);
  function takeOwnText(): void {
    const typed = ownPanel.hidden || ownInput.value.trim() === '' ? '' : ownInput.value;
    if (typed.length > MAX_OWN_TEXT) {
      return own.complain(`Your text can be at most ${formatCount(MAX_OWN_TEXT, 'character')} long.`);
    }
    own.complain('');
    ownText = typed;
    ownLength.textContent = ownText && 'Cutting it into tokens…';
    length.element.hidden = ownText !== '';
    changed();
  }
  let typingTimer: number | undefined;
  ownInput.addEventListener('input', () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(takeOwnText, TYPING_PAUSE_MS);
  });

  length.set(race.tokens);
  setLanes(OPENING_LANES.map((values) => newLane(values)));
  await run();

  return {
    element: h(
      'div',
      { class: 'view' },
      viewHeading(
        'Feel a speed',
        'One answer, streamed side by side. Move a slider and the race starts again.',
        h('div', { class: 'toolbar race-settings' }, textChoice.element, length.element, add),
      ),
      ownPanel,
      stage.element,
      grid,
      hint(
        'Reader wait is how long someone who reads 5 tokens a second, from the first visible text on, has nothing left to read. A token is about three quarters of an English word.',
      ),
    ),
    show: stage.show,
    hide: stage.hide,
    link() {
      const params = writeSettings(new URLSearchParams(), RACE, race);
      for (const [index, lane] of lanes.entries()) {
        writeSettings(params, LANE, lane.values, `${LETTERS[index]}.`);
        if (lane.presetId) params.set(`${LETTERS[index]}.preset`, lane.presetId);
      }
      return params;
    },
    async openLink(params) {
      const nextRace = takeSettings(params, RACE, DEFAULT_RACE);
      const names = [...params.keys()];
      const linked = LETTERS.filter((letter) => names.some((name) => name.startsWith(`${letter}.`))).map(
        (letter) => {
          // Only a name for the numbers, so a link outlives a preset that is withdrawn.
          const presetId = params.get(`${letter}.preset`) ?? '';
          params.delete(`${letter}.preset`);
          return newLane(takeSettings(params, LANE, DEFAULT_LANE, `${letter}.`), presetId);
        },
      );
      refuseLeftovers(params);
      race = nextRace;
      ownText = '';
      ownPanel.hidden = true;
      length.element.hidden = false;
      textChoice.set(race.text);
      length.set(race.tokens);
      if (linked.length > 0) setLanes(linked);
      await run();
    },
  };
}
