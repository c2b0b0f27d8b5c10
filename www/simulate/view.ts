import { type Sample, timeline } from 'streamgauge/simulate';
import { messageOf } from '../input/error.js';
import { refuseLeftovers, takePreset, takeSettings, writeSettings } from '../links/settings.js';
import { showStatus } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { button, fill, h, hint, viewHeading } from '../ui/dom.js';
import { numberField, selectField } from '../ui/fields.js';
import { latestOnly } from '../ui/latest.js';
import { type Lane, createLane } from './lane.js';
import { createOwnText, lengthOf } from './own-text.js';
import { createPlayback } from './playback.js';
import {
  DEFAULT_LANE,
  DEFAULT_RACE,
  LANE,
  type LaneValues,
  LETTERS,
  OPENING_LANES,
  RACE,
  pacingOf,
  profileOf,
} from './settings.js';

export async function createView(shell: Shell): Promise<View> {
  let race = { ...DEFAULT_RACE };
  /** The sample last chosen, also while a text of one's own is playing. */
  let sample: Sample = 'prose';
  let lanes: Lane[] = [];
  const grid = h('div', { class: 'lanes' });
  const playback = createPlayback(grid, shell.settingsChanged);
  const own = createOwnText(changed);
  const problem = h('p', { class: 'field-error', role: 'alert' });

  const run = latestOnly(
    () => {
      const text = race.text === 'own' ? own.playing : { sample: race.text, answerTokens: race.tokens };
      return Promise.all(
        lanes.map(async (lane) => ({
          lane,
          run: await timeline(profileOf(lane.values, text.answerTokens), {
            ...text,
            ...pacingOf(lane.values),
          }),
        })),
      );
    },
    (runs) => {
      problem.textContent = '';
      playback.race(runs.map(({ lane, run }, index) => lane.enter('ABCD'.charAt(index), run, runs.length)));
    },
    (error) => (problem.textContent = `This race cannot be run. ${messageOf(error)}`),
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
    if (add.disabled) lane.focus();
    changed();
  });

  /** A race of one whole sample becomes a race of the whole next one, so that its code is complete. */
  async function setSample(next: Sample): Promise<void> {
    const previous = sample;
    sample = next;
    const [before, after] = await Promise.all([lengthOf({ sample: previous }), lengthOf({ sample: next })]);
    if (race.tokens === before) race.tokens = after;
  }
  const textChoice = selectField(RACE.text, async (choice) => {
    race.text = choice;
    // A failure shows when the race is run.
    if (choice !== 'own') await setSample(choice).catch(() => {});
    showRace();
    changed();
  });
  const length = numberField(RACE.tokens, (tokens) => {
    race.tokens = tokens;
    changed();
  });
  function showRace(): void {
    textChoice.set(race.text);
    length.set(race.tokens);
    length.element.hidden = race.text === 'own';
    own.element.hidden = race.text !== 'own';
  }

  showRace();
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
      own.element,
      problem,
      playback.element,
      hint(
        'Reader wait is how long someone who reads 5 tokens a second, from the first visible text on, has nothing left to read. Lag is the time from a token’s arrival to the frame that shows it, at the median. A freeze is over 250 ms in which text has arrived and the screen shows nothing new, also before the first text. A token is about three quarters of an English word.',
      ),
    ),
    show: playback.show,
    hide: playback.hide,
    link() {
      const tokens = race.text === 'own' ? own.linkedTokens : race.tokens;
      const params = writeSettings(new URLSearchParams(), RACE, { ...race, tokens });
      for (const [index, lane] of lanes.entries()) {
        writeSettings(params, LANE, lane.values, `${LETTERS[index]}.`);
        if (lane.presetId) params.set(`${LETTERS[index]}.preset`, lane.presetId);
      }
      return playback.write(params);
    },
    async openLink(params) {
      const nextRace = takeSettings(params, RACE, DEFAULT_RACE);
      const names = [...params.keys()];
      const linked = LETTERS.filter((letter) => names.some((name) => name.startsWith(`${letter}.`))).map(
        (letter) =>
          newLane(takeSettings(params, LANE, DEFAULT_LANE, `${letter}.`), takePreset(params, `${letter}.`)),
      );
      const goToMoment = playback.take(params);
      refuseLeftovers(params);
      if (race.text === 'own' && nextRace.text !== 'own' && own.playing.text)
        showStatus('This link plays a sample. Your text is still there under “Your own…”.');
      if (nextRace.text === 'own') own.takeLink(nextRace.tokens);
      else sample = nextRace.text;
      race = nextRace;
      showRace();
      if (linked.length > 0) setLanes(linked);
      await run();
      goToMoment();
    },
  };
}
