// What `data-debug` adds: why the session chose as it did, and a file that shows a fault without anyone's text.
import type { Debugging } from './common/debugging.js';
import type { WidgetOptions } from './common/widget-options.js';
import { CallLog } from './debug/call-log.js';
import { describeReasons } from './debug/reasons.js';
import { scrambleCalls } from './debug/scramble-calls.js';
import type * as Library from './index.js';

const KEPT_EXPLANATIONS = 200;

function download(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** Adds the functions of `Debugging` to the library, and gives the function that stops. */
export function startDebugging(library: Pick<typeof Library, 'elementOf' | 'observe'>): () => void {
  const log = new CallLog();
  const explanations = new Map<string, string[]>();
  const debugging: Debugging = {
    explain: ({ id }) => explanations.get(id),
    saveObservations() {
      const file = { schema: 1, calls: scrambleCalls(log.latest()) };
      download(
        new Blob([JSON.stringify(file)], { type: 'application/json' }),
        'streamgauge-observations.json',
      );
    },
  };
  Object.assign(library, debugging);
  const options: WidgetOptions = {
    widget: true,
    onCall(call) {
      log.add(call);
      for (const update of 'step' in call ? call.step.updates : [])
        if ('report' in update) {
          const [{ reasons }, report] = update.report;
          explanations.set(report.id, describeReasons(reasons, report));
        }
      if (explanations.size > KEPT_EXPLANATIONS)
        explanations.delete(explanations.keys().next().value as string);
    },
  };
  return library.observe((report) => {
    const lines = debugging.explain(report) ?? [];
    // A URL may hold what the console takes for a format.
    console.info('streamgauge: %s', lines.join('\n'), library.elementOf(report) ?? '');
  }, options);
}
