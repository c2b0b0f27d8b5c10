// Follows the files of `streamgauge collect`, where that is what serves this page.
import type { Question } from './question.js';
import type { Source } from './reports.js';

/** About 500,000 reports. */
const MOST_BYTES = 1e9;
const DAYS = { day: 2, week: 7, all: Infinity };

async function get(path: string): Promise<Response> {
  const response = await fetch(new URL(`../${path}`, import.meta.url));
  if (!response.ok) throw new Error(`The collector answered ${response.status}.`);
  return response;
}

export class Collector {
  /** The days that were asked for hold more than is read, so their start is left out. */
  isCut = false;
  #offsets: Map<string, number> | undefined;

  /** What has come since the last call, in pieces of whole lines. */
  async *news(read: Question['read']): AsyncGenerator<[Source, Blob, share: number]> {
    const files = (await (await get('reports')).json()) as { name: string; bytes: number }[];
    if (!this.#offsets) {
      this.#offsets = new Map();
      let room = MOST_BYTES;
      for (const [age, { name, bytes }] of [...files].reverse().entries()) {
        const wanted = age < DAYS[read] ? bytes : 0;
        this.isCut ||= wanted > room;
        this.#offsets.set(name, bytes - Math.min(wanted, room));
        room = Math.max(room - wanted, 0);
      }
    }
    const offsets = this.#offsets;
    const unread = (): number =>
      files.reduce((sum, { name, bytes }) => sum + bytes - (offsets.get(name) ?? 0), 0);
    const total = unread();
    for (const { name, bytes } of files) {
      for (let from; (from = offsets.get(name) ?? 0) < bytes;) {
        const path = `reports/${name}?from=${from}`;
        const response = await get(path);
        const [lines, next] = [await response.blob(), Number(response.headers.get('streamgauge-next'))];
        // The rest is a line that is still being written.
        if (!(next > from)) break;
        offsets.set(name, next);
        if (lines.size > 0)
          yield [{ name, open: async () => (await get(path)).blob() }, lines, 1 - unread() / total];
      }
    }
  }
}
