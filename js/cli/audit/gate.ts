// Holds the replies of an audit to their budgets and their baseline. src/stats/gate.rs judges each change.
import type { Distribution, SavedReport } from 'streamgauge';
import { formatCount } from 'streamgauge/views';
import {
  FIGURES,
  HEADLINE,
  type Held,
  figuresOf,
  hold,
  soundReplies,
  statistics,
  valuesAt,
} from '../../gate.js';
import type { GateChange } from '../../generated/gate.js';
import type { Baseline, Settings } from './baseline.js';
import type { Plan } from './plan.js';
import { type Measured, addressOf } from './runs.js';

/** With fewer runs on a side, chance can decide a verdict. */
const ENOUGH_RUNS = 5;
const LENGTH = 'tokens.answer';

/** Each turn is judged apart, because a long conversation is slower than a new one. */
export interface TurnResult {
  page: string;
  turn: number;
  /** By the figure's path. Each part is `null` where no run has the figure. */
  figures: Record<
    string,
    { runs: Distribution | null; baseline: Distribution | null; change: GateChange | null }
  >;
  budgets: (Held & { warns: boolean })[];
}

/** What `--json` writes. It holds no prompt, answer, cookie or query string. */
export interface AuditResult extends Measured {
  schema: 1;
  /** The last page's. */
  url: string;
  pages: { name: string; url: string }[];
  settings: Settings;
  /** Whether a page that is worse than its baseline fails. Two pages are compared even if not. */
  hasBaseline: boolean;
  passed: boolean;
  turns: TurnResult[];
  /** Why it did not pass. */
  reasons: string[];
  /** Missed budgets that only warn, and reasons to doubt the comparison with the baseline. */
  warnings: string[];
}

export const ofPage = <Saved extends SavedReport>(reports: Saved[], name: string): Saved[] =>
  reports.filter(({ labels }) => labels.page === name);

export const inTurn = <Saved extends SavedReport>(reports: Saved[], turn: number): Saved[] =>
  reports.filter(({ labels }) => (labels.turn ?? '1') === `${turn}`);

function compare(present: SavedReport[], baseline: SavedReport[]): TurnResult['figures'] {
  const { distribution, gate } = statistics();
  const figures = figuresOf([...present, ...baseline]).map(({ path, scale }) => {
    const [before, after] = [valuesAt(baseline, path), valuesAt(present, path)];
    const change = scale ? (gate(before, after, scale) as GateChange | null) : null;
    return [path, { runs: distribution(after), baseline: distribution(before), change }];
  });
  return Object.fromEntries(figures) as TurnResult['figures'];
}

function regressions(
  figures: TurnResult['figures'],
  present: SavedReport[],
  baseline: SavedReport[],
): string[] {
  const worse = FIGURES.flatMap(({ label, path, scale }) => {
    const { runs, baseline: before, change } = figures[path] ?? {};
    if (change?.verdict === 'worse') return `${label} (${path}) is worse than the baseline.`;
    const isLost = scale && !runs && present.length > 0 && before?.count === baseline.length;
    return isLost ? `${label} (${path}) is in every reply of the baseline, and in none now.` : [];
  });
  if (!statistics().isFarShorter(valuesAt(baseline, LENGTH), valuesAt(present, LENGTH))) return worse;
  const [now, then] = [figures[LENGTH]?.runs?.min, figures[LENGTH]?.baseline?.p50];
  const lengths = `as little as ${formatCount(now, 'token')}, against ${formatCount(then, 'token')}`;
  return [`The reply is far shorter than the baseline’s: ${lengths}. It may be an error message.`, ...worse];
}

function doubts({ figures }: TurnResult): string[] {
  const { runs, baseline } = figures[HEADLINE] ?? {};
  if (!baseline) return ['The baseline has no such turn, so it was not compared.'];
  const hasFewRuns = Math.min(baseline.count, runs?.count ?? 0) < ENOUGH_RUNS;
  return hasFewRuns ? [`With under ${ENOUGH_RUNS} runs on a side, chance can decide a verdict.`] : [];
}

/** `baseline` is an earlier audit, or the name of one of the pages. That page is held to no budget. */
export function judge(plans: Plan[], measured: Measured, baseline?: Baseline | string): AuditResult {
  const { runs, url, cpu, network = null, phone = false } = plans.at(-1) as Plan;
  const settings = {
    runs,
    turns: Math.max(...plans.map(({ prompts }) => prompts.length)),
    cpu,
    network,
    phone,
  };
  const reference = baseline ?? (plans.length === 2 ? plans[0]?.name : undefined);
  const turns: TurnResult[] = [];
  const reasons: string[] = [];
  const warnings = (['cpu', 'network', 'phone'] as const)
    .filter(
      (name) =>
        typeof baseline === 'object' && baseline.settings && baseline.settings[name] !== settings[name],
    )
    .map((name) => `The baseline was measured with another --${name} setting.`);

  for (const { name: page, prompts, budgets, warn } of plans) {
    const earlier =
      typeof reference === 'string'
        ? soundReplies(page === reference ? [] : ofPage(measured.reports, reference))
        : (reference?.replies.get(page) ?? []);
    for (let turn = 1; turn <= prompts.length; turn++) {
      const place = [plans.length > 1 && page, settings.turns > 1 && `turn ${turn}`]
        .filter(Boolean)
        .join(', ');
      const placed = (texts: string[]): string[] =>
        texts.map((text) => (place ? `In ${place}: ${text}` : text));
      const replies = inTurn(ofPage(measured.reports, page), turn);
      if (replies.length === 0) {
        if (!measured.stopped) reasons.push(...placed(['No run got a reply.']));
        continue;
      }
      const [present, before] = [soundReplies(replies), inTurn(earlier, turn)];
      const held = (page === baseline ? [] : [...budgets, ...warn]).map((budget) => ({
        ...hold(budget, replies),
        warns: warn.includes(budget),
      }));
      const result = { page, turn, figures: compare(present, before), budgets: held };
      turns.push(result);
      for (const { met, warns, explanation } of held)
        if (!met) (warns ? warnings : reasons).push(...placed([explanation]));
      if (!baseline || page === baseline) continue;
      reasons.push(...placed(regressions(result.figures, present, before)));
      warnings.push(...placed(doubts(result)));
    }
  }
  for (const { page, run, message } of measured.failures)
    reasons.push(`Run ${run}${plans.length > 1 ? ` of ${page}` : ''} failed: ${message}`);
  return {
    schema: 1,
    url: addressOf(url),
    pages: plans.map((plan) => ({ name: plan.name, url: addressOf(plan.url) })),
    settings,
    hasBaseline: baseline !== undefined,
    passed: !measured.stopped && reasons.length === 0,
    turns,
    reasons,
    warnings,
    ...measured,
  };
}
