import type { SavedReport } from '../common/saved.js';

/** The milliseconds of each step that the backend named. An entry with no duration, such as `cache`, is no step. */
export function backendSteps({ network }: SavedReport): [name: string, durationMs: number][] {
  const steps = new Map<string, number>();
  for (const { name, durationMs } of network.serverTiming ?? []) {
    if (durationMs > 0) steps.set(name, (steps.get(name) ?? 0) + durationMs);
  }
  return [...steps];
}
