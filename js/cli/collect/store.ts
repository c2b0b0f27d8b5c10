// Writes each report once. Batches that come during a write share the next, so that they share its wait for the disk.
import { parseJson } from '../../common/json-records.js';
import type { DayFiles } from './day-files.js';
import { RECALLED_BYTES, REMEMBERED_IDS } from './limits.js';

export interface Entry {
  id: string;
  /** Starts with the id, which can then be found again without parsing the rest. */
  line: string;
}

export class Store {
  readonly #ids = new Set<string>();
  /** A set's iterator also reaches what is added later. */
  readonly #oldestIds = this.#ids.values();
  #waiting: Entry[] = [];
  #nextWrite: Promise<Set<Entry>> | undefined;
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(readonly files: DayFiles) {}

  /** A batch that was written but never answered will come again after a restart. */
  async open(): Promise<void> {
    await this.files.open();
    for await (const line of this.files.latestLines(RECALLED_BYTES)) {
      const id = parseJson(/^\{"id":("(?:[^"\\]|\\.)*")/.exec(line)?.[1] ?? 'null');
      if (typeof id === 'string') this.#remember(id);
    }
  }

  /** Resolves, once all of them are on the disk, with those that were new. */
  async add<Added extends Entry>(entries: Added[]): Promise<Added[]> {
    if (entries.length === 0) return [];
    this.#waiting.push(...entries);
    if (!this.#nextWrite) {
      this.#nextWrite = this.#lastWrite.then(() => this.#write());
      this.#lastWrite = this.#nextWrite.catch(() => {});
    }
    const written = await this.#nextWrite;
    return entries.filter((entry) => written.has(entry));
  }

  async close(): Promise<void> {
    await this.#lastWrite;
  }

  async #write(): Promise<Set<Entry>> {
    const fresh = new Map<string, Entry>();
    for (const entry of this.#waiting.splice(0)) {
      if (!this.#ids.has(entry.id) && !fresh.has(entry.id)) fresh.set(entry.id, entry);
    }
    this.#nextWrite = undefined;
    if (fresh.size > 0) await this.files.append([...fresh.values()].map(({ line }) => line).join(''));
    for (const id of fresh.keys()) this.#remember(id);
    return new Set(fresh.values());
  }

  #remember(id: string): void {
    if (this.#ids.add(id).size > REMEMBERED_IDS) this.#ids.delete(this.#oldestIds.next().value as string);
  }
}
