import type { SavedReport } from 'streamgauge';
import { readReports } from 'streamgauge/export';
import { soundReplies } from '../../gate.js';
import { jsonOf, readInput } from '../files.js';

/** How an audit was run. */
export interface Settings {
  runs: number;
  turns: number;
  cpu: number;
  network: string | null;
  phone: boolean;
}

/** An earlier audit. */
export interface Baseline {
  /** The replies that each page is compared with, by its name. */
  replies: Map<string, SavedReport[]>;
  /** Only a file that `audit --json` wrote has them. */
  settings?: Settings;
}

function settingsIn(bytes: Uint8Array): Baseline['settings'] {
  try {
    return (jsonOf(bytes) as Baseline).settings;
  } catch {
    // Reports in JSON Lines are a baseline too.
    return undefined;
  }
}

/** An audit of one page serves for any. In one of several, the names must agree. */
export const readBaseline = (path: string, names: string[]): Promise<Baseline> =>
  readInput(path, (bytes) => {
    const replies = soundReplies(readReports(bytes));
    if (replies.length === 0) {
      throw new Error('it holds no answer that was seen in a page. Write a baseline with audit --json.');
    }
    const saved = [...new Set(replies.map(({ labels }) => labels.run && labels.page))];
    function repliesOf(name: string): SavedReport[] {
      if (saved.length === 1) return replies;
      if (saved.includes(name)) return replies.filter(({ labels }) => labels.page === name);
      throw new Error(
        `it has no page named ${name}, only ${saved.join(' and ')}. Name yours as in NAME=URL.`,
      );
    }
    return { replies: new Map(names.map((name) => [name, repliesOf(name)])), settings: settingsIn(bytes) };
  });
