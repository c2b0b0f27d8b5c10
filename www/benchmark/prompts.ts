// The user's own prompts, from a file that is chosen or dropped. They stay in memory.
import { type Prompt, readPrompts } from 'streamgauge/benchmark';
import { formatCount } from '../../js/views/format.js';
import { InputError, messageOf } from '../input/error.js';
import { h, hint } from '../ui/dom.js';
import { labelled } from '../ui/fields.js';

const MAX_FILE_MB = 200;
const PREVIEW_LENGTH = 80;

export interface PromptsField {
  element: HTMLElement;
  load(file: File): Promise<void>;
  /** Undefined, with the field marked, where there are none yet. */
  read(): Prompt[] | undefined;
}

function preview(prompt: Prompt | undefined): string {
  const text = (typeof prompt === 'string' ? prompt : prompt?.at(-1)?.content) ?? '';
  return text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH)}…` : text;
}

export function promptsField(): PromptsField {
  let prompts: Prompt[] | undefined;
  let lastFile: File | undefined;
  const fileInput = h('input', { type: 'file' });
  const columnInput = h('input', { type: 'text', placeholder: 'found by its name', spellcheck: 'false' });
  const picker = labelled('Prompts file: text, JSON Lines or CSV', fileInput);
  const summary = hint();
  summary.ariaLive = 'polite';

  async function load(file: File): Promise<void> {
    lastFile = file;
    try {
      if (file.size > MAX_FILE_MB * 1e6) throw new InputError(`It is over ${MAX_FILE_MB} MB.`);
      prompts = readPrompts(await file.arrayBuffer(), {
        name: file.name,
        column: columnInput.value.trim() || undefined,
      });
      picker.complain('');
      // The first is shown so that a wrong column is noticed before a run is paid for.
      summary.textContent = `${formatCount(prompts.length, 'prompt')} from ${file.name}. The first: “${preview(prompts[0])}”`;
    } catch (error) {
      picker.complain(`${file.name} cannot be used. ${messageOf(error)}`);
    }
  }
  fileInput.addEventListener('change', () => fileInput.files?.[0] && load(fileInput.files[0]));
  columnInput.addEventListener('change', () => lastFile && load(lastFile));

  return {
    element: h(
      'div',
      { class: 'stack' },
      h('div', { class: 'fields wide' }, picker.element, labelled('Column or field', columnInput).element),
      summary,
    ),
    load,
    read() {
      if (prompts) picker.complain('');
      else if (!lastFile) picker.complain('Choose a prompts file, or use generated prompts.');
      return prompts;
    },
  };
}
