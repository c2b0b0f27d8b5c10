// Plays the calls that `saveObservations()` saved to a new session.
import type { SavedCall } from '../common/debugging.js';
import { loadWasm, openSession } from '../engine/runtime.js';
import type { Report } from '../generated/report.js';
import type { Fact, Step } from '../generated/session.js';

const withBytes = (fact: Fact): Fact =>
  JSON.parse(JSON.stringify(fact), (key, value: unknown) =>
    (key === 'bytes' || key === 'whole') && typeof value === 'string' ? Buffer.from(value, 'latin1') : value,
  ) as Fact;

export async function replay(calls: SavedCall[]): Promise<Report[]> {
  await loadWasm();
  const session = openSession({ extract: () => undefined, describe: () => undefined }, String);
  const [reports, counted]: [Report[], number[]] = [[], []];
  function play(call: SavedCall): void {
    if (call[0] === 'observe') return session.observe([[call[1], withBytes(call[2])]]);
    if (call[0] === 'count')
      return session.counted(
        counted[call[1]] ?? 0,
        call[2].map((ends) => Uint32Array.from(ends)),
      );
    for (const update of (session.step(call[1], false) as Step).updates) {
      if ('count' in update) counted.push(update.count[1]);
      if ('report' in update) reports.push(update.report[1]);
    }
  }
  calls.forEach((call, index) => {
    try {
      play(call);
    } catch (cause) {
      throw new Error(`calls[${index}] is not one that saveObservations() writes.`, { cause });
    }
  });
  return reports;
}
