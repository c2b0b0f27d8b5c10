// Files in and out. The name `-` stands for standard input.
import { createReadStream } from 'node:fs';
import { access, constants, mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { SavedReport } from 'streamgauge';
import { type StreamedFile, loadReports } from 'streamgauge/export';
import { formatCount } from 'streamgauge/views';
import { messageOf } from './exit.js';
import { printProgress } from './output/terminal.js';

const LISTED_PROBLEMS = 5;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file.',
  EISDIR: 'it is a folder, not a file.',
  EACCES: 'permission was denied.',
};

const nameOf = (path: string): string => (path === '-' ? 'standard input' : path);

function errorIn(place: string, cause: unknown): Error {
  const known = CAUSES[(cause as NodeJS.ErrnoException).code ?? ''];
  return new Error(`${place}: ${known ?? messageOf(cause)}`, { cause });
}

function checkPiped(): void {
  if (process.stdin.isTTY) throw new Error('name a file, or pipe one in.');
}

/** Gives a file's bytes to `parse`, and names the file in any error. */
export async function readInput<Value>(
  path: string,
  parse: (bytes: Uint8Array<ArrayBuffer>) => Value | Promise<Value>,
): Promise<Value> {
  if (path === '-') checkPiped();
  try {
    return await parse(await (path === '-' ? buffer(process.stdin) : readFile(path)));
  } catch (error) {
    throw errorIn(nameOf(path), error);
  }
}

export function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8.');
  }
}

export function jsonOf(bytes: Uint8Array): unknown {
  const text = textOf(bytes);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be a cookie or an answer.
    throw new Error(text.trim() ? 'it is not valid JSON.' : 'it is empty.');
  }
}

/** It is opened when its turn comes, since there may be more files than a process can hold open. */
async function streamed(path: string): Promise<StreamedFile> {
  if (path === '-') {
    checkPiped();
    return { name: nameOf(path), pieces: process.stdin };
  }
  try {
    await access(path, constants.R_OK);
    if ((await stat(path)).isDirectory()) throw new Error(CAUSES.EISDIR);
  } catch (error) {
    throw errorIn(path, error);
  }
  return {
    name: path,
    pieces: { [Symbol.asyncIterator]: () => createReadStream(path)[Symbol.asyncIterator]() },
  };
}

/** Hands over each report as it is read. Field data is never quite clean, so what cannot be read is left out, and said to be. */
export async function readReportFiles(
  paths: string[],
  take: (report: SavedReport, file: string) => void,
): Promise<void> {
  let count = 0;
  const { problems, skipped, duplicates } = await loadReports(await Promise.all(paths.map(streamed)), {
    onReport(report, file) {
      count++;
      take(report, file);
    },
  });
  const causes = problems.slice(0, LISTED_PROBLEMS).map(({ file, message }) => `${file}: ${message}`);
  if (count === 0) throw new Error(causes.join('\n') || `${paths.map(nameOf).join(', ')}: no reports.`);
  if (skipped > 0)
    printProgress([`warning: ${formatCount(skipped, 'item')} could not be read.`, ...causes].join('\n  '));
  if (duplicates > 0) printProgress(`warning: left out ${formatCount(duplicates, 'repeated report')}.`);
}

/** Called before measuring, so that a wrong path cannot cost the results. */
export async function prepareOutput(path: string): Promise<void> {
  try {
    const existing = await stat(path).catch(() => null);
    if (existing?.isDirectory()) throw new Error(CAUSES.EISDIR);
    await mkdir(dirname(path), { recursive: true });
    await access(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw errorIn(`cannot write ${path}`, error);
  }
}
