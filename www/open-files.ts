// Sends each file that was chosen or dropped to its view.
import { InputError, messageOf } from './input/error.js';
import { h } from './ui/dom.js';
import { clearProblem, showProblem, showStatus } from './shell/notices.js';
import { currentView, open } from './router.js';

const START_BYTES = 65_536;
/** Gzip, or a field that each of our files has near its start. A damaged one has it too, and is told its fault. */
const MEASUREMENT = /^.\ufffd[\b]|"schema"\s*:\s*"?\d|"chunks"\s*:\s*\[\s*\[/;
const JSON_OR_NOTHING = /^\ufffd*\s*([[{]|$)/;

/** Without the zero bytes of UTF-16, its ASCII reads as in any other file. */
const startOf = async (file: File): Promise<string> =>
  (await file.slice(0, START_BYTES).text()).replaceAll('\0', '');

export async function openFiles(files: File[]): Promise<void> {
  clearProblem();
  const problems: string[] = [];
  const attempt = (name: string, work: () => Promise<void>): Promise<unknown> =>
    work().catch((error: unknown) => problems.push(`${name} cannot be opened. ${messageOf(error)}`));

  const ofReports: File[] = [];
  for (const file of files) {
    await attempt(file.name, async () => {
      const [start, view] = [await startOf(file), currentView()];
      if (!MEASUREMENT.test(start)) {
        if (view?.openOtherFile) return view.openOtherFile(file);
        if (!JSON_OR_NOTHING.test(start))
          throw new InputError(
            'It is not a report, a trace, a recording or a benchmark result. Prompts open in Benchmark.',
          );
      }
      const { readFile } = await import('./files/read.js');
      const saved = await readFile(file, files.length > 1);
      if (saved.kind === 'reports') return void ofReports.push(file);
      await open(saved, file.name);
      showStatus(`Opened ${file.name}.`);
    });
  }
  if (ofReports.length > 0)
    await attempt('The reports', () => open({ kind: 'reports', files: ofReports }, ''));
  if (problems.length > 0) showProblem(...problems.map((problem) => h('p', {}, problem)));
}
