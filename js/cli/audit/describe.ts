// An audit's result, for people.
import type { Report } from 'streamgauge';
import { UNKNOWN, formatCount, formatMs } from 'streamgauge/views';
import { type Figure, HEADLINE, figuresOf, soundReplies } from '../../gate.js';
import { type Block, type Text, listOf } from '../output/blocks.js';
import { findingBlocks, missingRateBlocks, phaseBlocks } from '../output/diagnosis.js';
import { rangeOf, signed, verdictText } from '../output/statistics.js';
import { type AuditResult, type TurnResult, inTurn, ofPage } from './gate.js';

const hasBaseline = ({ figures }: TurnResult): boolean => Boolean(figures[HEADLINE]?.baseline);

function changeText({ figures }: TurnResult, { path, scale, format }: Figure): Text {
  const change = figures[path]?.change;
  if (!change) return { text: scale ? UNKNOWN : 'not gated', tone: 'muted' };
  const { difference, verdict } = change;
  const size = signed(difference, format);
  return verdictText(verdict, verdict === 'unclear' ? size : `${size}, ${verdict}`);
}

function figureTable(turn: TurnResult, figures: Figure[]): Block {
  const rows = figures.map((figure): Text[] => {
    const { path, label, format } = figure;
    const { runs, baseline } = turn.figures[path] ?? {};
    const [median, range] = [format(runs?.p50), runs ? rangeOf(runs, format) : UNKNOWN];
    if (!hasBaseline(turn)) return [label, median, range, { text: path, tone: 'muted' }];
    return [label, median, changeText(turn, figure), format(baseline?.p50), range];
  });
  const columns = hasBaseline(turn) ? ['Change', 'Baseline', 'Range'] : ['Range', 'Field'];
  return { kind: 'table', head: ['Figure', 'Median', ...columns], rows };
}

function sideBySideTable(sides: TurnResult[], figures: Figure[]): Block {
  const compared = sides.filter(hasBaseline);
  const rows = figures.map((figure): Text[] => [
    figure.label,
    ...sides.map((side) => figure.format(side.figures[figure.path]?.runs?.p50)),
    ...compared.map((side) => changeText(side, figure)),
  ]);
  const head = [
    'Median',
    ...sides.map(({ page }) => page),
    ...compared.map(({ page }) =>
      compared.length === 1 && page === sides[1]?.page ? 'Change' : `Change in ${page}`,
    ),
  ];
  return { kind: 'table', head, rows };
}

function budgetBlocks(sides: TurnResult[], isNamed: boolean): Block[] {
  const rows = sides.flatMap(({ page, budgets }) =>
    budgets.map(({ text, met, warns, shown }): Text[] => [
      isNamed ? `${page}: ${text}` : text,
      met ? { text: 'met', tone: 'good' } : warns ? 'warning' : { text: 'missed', tone: 'bad' },
      shown,
    ]),
  );
  return rows.length > 0 ? [{ kind: 'table', head: ['Budget', 'Result', 'Measured'], rows }] : [];
}

/** `sides` are the pages' results for one turn. */
function turnBlocks(sides: TurnResult[], { reports, settings, pages }: AuditResult): Block[] {
  const [first] = sides;
  if (!first) return [];
  const isNamed = pages.length > 1;
  const suffix = settings.turns > 1 ? `, turn ${first.turn}` : '';
  const figures = figuresOf(reports).filter(({ path }) =>
    sides.some((side) => side.figures[path]?.runs ?? side.figures[path]?.baseline),
  );
  const diagnoses = sides.flatMap(({ page, turn, figures }) => {
    const replies = soundReplies(inTurn(ofPage(reports, page), turn));
    // The medians of the phases would not add up to any wait that happened.
    const median = replies.find(({ timing }) => timing.visibleLatencyMs === figures[HEADLINE]?.runs?.p50);
    const heading = `Where the time went in the median run${isNamed ? ` of ${page}` : ''}${suffix}`;
    return [...(median ? phaseBlocks(heading, median) : []), ...missingRateBlocks(replies)];
  });
  return [
    { kind: 'heading', text: `Figures${suffix}` },
    isNamed ? sideBySideTable(sides, figures) : figureTable(first, figures),
    ...budgetBlocks(sides, isNamed),
    ...diagnoses,
  ];
}

function conclusionOf({ passed, stopped, turns, hasBaseline }: AuditResult): Text {
  if (stopped) return 'Stopped early. These figures are of the answers that had finished.';
  if (!passed) return { text: 'Failed', tone: 'bad' };
  const budgets = turns.flatMap((turn) => turn.budgets);
  const checks = [
    budgets.some(({ warns }) => !warns) &&
      `every ${budgets.some(({ met }) => !met) ? 'required ' : ''}budget was met`,
    hasBaseline && 'nothing is worse than the baseline',
  ].filter(Boolean);
  return { text: `Passed: ${checks.join(' and ') || 'every run got its answer'}.`, tone: 'good' };
}

function conditionsOf({ settings: { cpu, network, phone }, reports, pages }: AuditResult): string {
  const parts = [
    `${formatCount(reports.length, 'answer')} in ${formatCount(inTurn(reports, 1).length, 'fresh page')}`,
    phone ? 'a phone’s viewport' : 'a desktop viewport',
    cpu > 1 && `the CPU ${cpu} times slower`,
    network && `a ${network} network`,
    reports.some(({ simulated }) => simulated) && 'a simulated model',
  ];
  const sides = pages.map(({ name, url }) => `${name} at ${url}`).join(' and ');
  return `${parts.filter(Boolean).join(', ')}.${pages.length > 1 ? ` The runs alternated between ${sides}` : ''}`;
}

function captionOf({ labels, timing }: Report, turns: number): string {
  const turn = turns > 1 ? `, turn ${labels.turn}` : '';
  return `Run ${labels.run}${turn}: first text ${formatMs(timing.visibleLatencyMs)} after Send`;
}

function pageBlocks(name: string, { reports, settings, pages }: AuditResult): Block[] {
  const own = ofPage(reports, name);
  const suffix = pages.length > 1 ? `, in ${name}` : '';
  const charts = soundReplies(own).map((report) => ({ caption: captionOf(report, settings.turns), report }));
  return [
    ...findingBlocks(own).map((block): Block =>
      block.kind === 'heading' ? { ...block, text: `Findings${suffix}` } : block,
    ),
    { kind: 'charts', heading: `Tokens over the time since the request${suffix}`, charts },
  ];
}

/** A terminal is read from its last line, and a page or a comment from its first. */
export function describeAudit(result: AuditResult, conclusionAt: 'start' | 'end'): Block[] {
  const { url, pages, turns, reasons, warnings, settings } = result;
  const conclusion: Block[] = [
    { kind: 'paragraph', text: conclusionOf(result) },
    ...listOf([...reasons, ...warnings.map((warning) => `Warning: ${warning}`)]),
  ];
  const byTurn = Array.from({ length: settings.turns }, (_, index) =>
    turns.filter(({ turn }) => turn === index + 1),
  );
  const body: Block[] = [
    { kind: 'paragraph', text: { text: conditionsOf(result), tone: 'muted' } },
    ...byTurn.flatMap((sides) => turnBlocks(sides, result)),
    ...pages.flatMap(({ name }) => pageBlocks(name, result)),
  ];
  const subject = pages.length > 1 ? pages.map(({ name }) => name).join(' and ') : url;
  const title: Block = { kind: 'title', text: `streamgauge audit of ${subject}` };
  return conclusionAt === 'start' ? [title, ...conclusion, ...body] : [title, ...body, ...conclusion];
}

/** Cuts each address to its origin, be it a page's, a request's or a script's. A comment is often public. */
export const withoutPaths = (blocks: Block[]): Block[] =>
  JSON.parse(JSON.stringify(blocks), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(/(\b[a-z]+:\/\/[^/\s]*)\/(\S*[^\s.,:;)])?/g, '$1') : value,
  ) as Block[];
