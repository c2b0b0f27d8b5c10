// What is sent, how often and under what load. The keys are the names in a link, so they stay for ever.
import type { BenchmarkOptions } from 'streamgauge/benchmark';
import { messageOf } from '../input/error.js';
import type { Settings, Values } from '../input/settings.js';
import { takeSettings, writeSettings } from '../links/settings.js';
import { h, hint, panel } from '../ui/dom.js';
import { form, labelled } from '../ui/fields.js';
import { LEVELS, readLevels } from './levels.js';
import { promptsField } from './prompts.js';

const SETTINGS = {
  prompts: {
    label: 'Prompts',
    options: { '1k': '1,000 tokens', '10k': '10,000 tokens', other: 'Another length', file: 'From a file' },
  },
  input: { label: 'Prompt length', unit: 'tokens', min: 32, max: 1_000_000, whole: true },
  output: { label: 'Output length', unit: 'tokens', min: 1, max: 100_000, whole: true },
  cache: { label: 'Prompt cache', options: { cold: 'Cold, new prefix', warm: 'Warm, repeated' } },
  load: { label: 'Load', options: { concurrency: 'Concurrency', rate: 'Requests a second' } },
  runs: { label: 'Runs at each load', unit: 'requests', min: 1, max: 10_000, whole: true },
  warmup: { label: 'Warm-up', unit: 'requests', min: 0, max: 100, whole: true },
  timeout: { label: 'Time-out', unit: 's', min: 0.1, max: 3600 },
} satisfies Settings;

const DEFAULTS: Values<typeof SETTINGS> = {
  prompts: '1k',
  input: 4000,
  output: 100,
  cache: 'cold',
  load: 'concurrency',
  runs: 8,
  warmup: 1,
  timeout: 120,
};
const DEFAULT_LEVELS = [1, 2, 4];

type Workload = Omit<BenchmarkOptions, 'endpoints'> & { outputTokens: number };

export interface WorkloadForm {
  element: HTMLElement;
  /** Undefined, with the field at fault marked, if it cannot be run. */
  read(): Workload | undefined;
  /** Makes this file the source of the prompts. */
  usePrompts(file: File): Promise<void>;
  write(params: URLSearchParams): void;
  /** Checks and takes a link's settings. Nothing changes until the result is called. */
  take(params: URLSearchParams): () => void;
}

export function createWorkloadForm(onChange: () => void): WorkloadForm {
  let levels = DEFAULT_LEVELS;
  const { values, fields, set } = form(SETTINGS, DEFAULTS, changed);
  const own = promptsField();
  const levelsInput = h('input', { type: 'text', value: levels.join(', '), onchange: changed });
  const levelsField = labelled('Loads to try', levelsInput);

  /** Then the benchmark warms up once for each prompt. */
  const warmsEachPrompt = (): boolean => values.prompts === 'file' && values.cache === 'warm';
  const warmingNote = hint(
    'To warm the cache, each prompt that will be used is first sent once to each endpoint.',
  );

  function arrange(): boolean {
    fields.warmup.hidden = warmsEachPrompt();
    warmingNote.hidden = !warmsEachPrompt();
    fields.input.hidden = values.prompts !== 'other';
    own.element.hidden = values.prompts !== 'file';
    try {
      levels = readLevels(levelsInput.value, LEVELS[values.load]);
      levelsInput.value = levels.join(', ');
      levelsField.complain('');
      return true;
    } catch (error) {
      levelsField.complain(messageOf(error));
      return false;
    }
  }
  function changed(): void {
    if (arrange()) onChange();
  }
  arrange();

  const element = panel(
    'Workload',
    h(
      'div',
      { class: 'fields workload-fields' },
      fields.prompts,
      fields.input,
      fields.output,
      fields.cache,
      fields.load,
      levelsField.element,
      fields.runs,
      fields.warmup,
      fields.timeout,
    ),
    own.element,
    warmingNote,
  );

  return {
    element,
    read() {
      const prompts = values.prompts === 'file' ? own.read() : undefined;
      if (!arrange() || (values.prompts === 'file' && !prompts)) return undefined;
      const lengths = { '1k': 1000, '10k': 10_000, other: values.input, file: undefined };
      return {
        prompts,
        promptTokens: lengths[values.prompts],
        outputTokens: values.output,
        runs: values.runs,
        warmup: warmsEachPrompt() ? undefined : values.warmup,
        cache: values.cache,
        timeoutMs: Math.round(values.timeout * 1000),
        ...(values.load === 'concurrency' ? { concurrency: levels } : { requestsPerSecond: levels }),
      };
    },
    async usePrompts(file) {
      set({ prompts: 'file' });
      changed();
      await own.load(file);
      own.element.scrollIntoView({ block: 'nearest' });
    },
    write(params) {
      writeSettings(params, SETTINGS, values).set('levels', levels.join(' '));
    },
    take(params) {
      const linked = takeSettings(params, SETTINGS, DEFAULTS);
      const quantity = { ...LEVELS[linked.load], label: 'Loads to try (levels)' };
      const linkedLevels = readLevels(params.get('levels') ?? DEFAULT_LEVELS.join(' '), quantity);
      params.delete('levels');
      return () => {
        set(linked);
        levelsInput.value = linkedLevels.join(', ');
        arrange();
      };
    },
  };
}
