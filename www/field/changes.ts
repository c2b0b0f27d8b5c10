// What the search found, in sentences.
import type { FoundChange, GroupName } from 'streamgauge';
import { formatCount, formatMs, formatRate } from 'streamgauge/views';
import { type Child, button, h, hint } from '../ui/dom.js';
import type { Changes } from './dataset.js';
import { formatShare, groupingLabel } from './figures.js';

const SHOWN = 5;

const WORDS: Record<
  FoundChange['figure'],
  [subject: string, format: (value: number) => string, up: string, down: string]
> = {
  visibleLatencyMs: ['the first visible text comes', formatMs, 'later', 'sooner'],
  firstOutputMs: ['the first token comes', formatMs, 'later', 'sooner'],
  totalMs: ['the answer ends', formatMs, 'later', 'sooner'],
  tokensPerSecond: ['the rate is', formatRate, 'higher', 'lower'],
  failures: ['requests fail', formatShare, 'more often', 'less often'],
  gaveUp: ['users give up', formatShare, 'more often', 'less often'],
};

function nameOf({ by, name }: GroupName): string {
  const kind = by.startsWith('labels.')
    ? by.slice('labels.'.length)
    : groupingLabel(by)?.replace(/^./, (first) => first.toLowerCase());
  return `${kind} ${name}`;
}

function sentences({
  by,
  first,
  second,
  figure,
  before,
  after,
  groups,
  amongRest,
  weighted,
  mix,
}: FoundChange): [string, string?] {
  const [subject, format, up, down] = WORDS[figure];
  const size = format === formatShare ? '' : `${format(Math.abs(after - before))} `;
  const moved = `${subject} ${size}${after > before ? up : down}`;
  const step = `From ${nameOf({ by, name: first })} to ${second}`;
  const ends = `${format(before)} to ${format(after)}`;
  if (mix) {
    const [shares, same] = [mix.shares.map(formatShare), mix.atSameMix.map((value) => format(value))];
    return [
      `${step}, the mix of traffic changed: ${nameOf(mix.group)} went from ${shares.join(' to ')} of it.`,
      `Over all traffic ${moved} (${ends}). At the same mix it would go from ${same.join(' to ')}.`,
    ];
  }
  const whom = groups.length > 0 ? ` for ${groups.map(nameOf).join(' and ')}` : '';
  const notes = [
    ends,
    weighted && 'at the same mix of traffic',
    amongRest && 'apart from the other groups that changed',
  ];
  return [`${step}, ${moved}${whom} (${notes.filter(Boolean).join(', ')}).`];
}

export function describeChanges(
  { changes, tried }: Changes,
  choose: (change: FoundChange) => void,
  noneTried: string,
): Child {
  const items = changes.map((change) => {
    const [lead, ...details] = [...sentences(change), ...(change.causes ?? [])];
    const kind = change.mix ? 'mix' : change.verdict;
    const text = h(
      'div',
      {},
      h('p', { class: 'verdict' }, lead),
      details.length > 0 && h('p', {}, details.join(' ')),
    );
    const look = button('Look closer', () => choose(change), { 'aria-label': `Look closer: ${lead}` });
    return h('li', {}, h('span', { class: `kind verdict-${kind}` }, kind), text, look);
  });
  const list = (some: Child[]): Child => some.length > 0 && h('ul', { class: 'changes' }, some);
  const rest = items.slice(SHOWN);
  if (tried === 0 && items.length === 0) return hint(noneTried);
  return [
    list(items.slice(0, SHOWN)) || h('p', { class: 'verdict' }, 'No group is clearly different.'),
    rest.length > 0 && h('details', {}, h('summary', {}, `${rest.length} more`), list(rest)),
    hint(
      `This allows for the ${formatCount(tried, 'comparison')} that the search made, and leaves out changes under 5%.`,
    ),
  ];
}
