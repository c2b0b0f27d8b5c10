// A JSON Lines file for each day in UTC, by the time of arrival, since a browser's clock may be wrong.
import { createReadStream } from 'node:fs';
import { access, appendFile, constants, mkdir, open, readdir, rm, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseJson } from '../../common/json-records.js';
import { printProgress } from '../output/terminal.js';
import { LINE_BYTES } from './limits.js';

export const DAY_FILE = /^\d{4}-\d\d-\d\d\.jsonl$/;
const DAY_MS = 86_400_000;
const PIECE_BYTES = 4 << 20;
const NEWLINE = 0x0a;

export interface DayFile {
  name: string;
  bytes: number;
}

const nameAt = (time: number): string => `${new Date(time).toISOString().slice(0, 10)}.jsonl`;

export class DayFiles {
  constructor(
    readonly folder: string,
    readonly keptDays: number,
    readonly dayBytes: number,
  ) {}

  async open(): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await access(this.folder, constants.W_OK);
    await this.removeOld();
    for (const { name } of await this.list()) await this.#mend(name);
  }

  /** Oldest first. */
  async list(): Promise<DayFile[]> {
    const names = (await readdir(this.folder)).filter((name) => DAY_FILE.test(name)).sort();
    return Promise.all(names.map(async (name) => ({ name, bytes: await this.#size(name) })));
  }

  async removeOld(): Promise<void> {
    const oldestKept = nameAt(Date.now() - this.keptDays * DAY_MS);
    for (const { name } of (await this.list()).filter(({ name }) => name < oldestKept)) {
      await rm(join(this.folder, name));
      printProgress(`note: deleted ${name}, which is older than --keep-days.`);
    }
  }

  /** Resolves once the lines are on the disk. It adds no part of a line if it rejects. */
  async append(lines: string): Promise<void> {
    const name = nameAt(Date.now());
    if ((await this.#size(name)) + Buffer.byteLength(lines) > this.dayBytes)
      throw new Error(`${name} has reached --day-size.`);
    await appendFile(join(this.folder, name), lines, { flush: true }).catch(async (error: unknown) => {
      await this.#mend(name);
      throw error;
    });
  }

  /** Some of the whole lines that start at `from` or later, and the place to go on from. */
  async piece(name: string, from: number): Promise<{ lines: Buffer; next: number }> {
    const start = Math.max(from - 1, 0);
    const bytes = await this.#read(name, start, PIECE_BYTES);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    return {
      lines: bytes.subarray(from > 0 ? bytes.indexOf(NEWLINE) + 1 : 0, end),
      next: Math.max(from, start + end),
    };
  }

  /** The lines in the last so many bytes of all the files, oldest first. The first may lack its start. */
  async *latestLines(wanted: number): AsyncGenerator<string> {
    const files = await this.list();
    let start = files.reduce((sum, { bytes }) => sum + bytes, 0) - wanted;
    for (const { name, bytes } of files) {
      if (start < bytes)
        yield* createInterface(createReadStream(join(this.folder, name), { start: Math.max(start, 0) }));
      start -= bytes;
    }
  }

  async #size(name: string): Promise<number> {
    return (await stat(join(this.folder, name)).catch(() => undefined))?.size ?? 0;
  }

  async #read(name: string, position: number, most: number): Promise<Buffer> {
    const file = await open(join(this.folder, name));
    try {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(most), position });
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  }

  /** A write that was cut short leaves part of a line, which was never answered for and would spoil the next. */
  async #mend(name: string): Promise<void> {
    const size = await this.#size(name);
    if (size === 0) return;
    const tail = await this.#read(name, Math.max(size - 2 * LINE_BYTES, 0), 2 * LINE_BYTES);
    const rest = tail.subarray(tail.lastIndexOf(NEWLINE) + 1);
    if (rest.length === 0) return;
    const path = join(this.folder, name);
    const isOursAndCut = rest.length <= LINE_BYTES && parseJson(rest.toString()) === undefined;
    await (isOursAndCut ? truncate(path, size - rest.length) : appendFile(path, '\n'));
  }
}
