import { proxy, wrap } from 'comlink';
import type { SavedReport } from 'streamgauge';
import { formatCount, formatNumber } from 'streamgauge/views';
import { withCheckedTrace } from '../files/read.js';
import { InputError, messageOf } from '../input/error.js';
import { isServedByCollector } from '../shell/demo-server.js';
import { showProblem } from '../shell/notices.js';
import type { Shell, View } from '../shell/view.js';
import { type Child, button, fill, h, setText, viewHeading } from '../ui/dom.js';
import { selectField } from '../ui/fields.js';
import { CHOICES, type Question, newQuestion, readQuestion, writeQuestion } from './question.js';
import { type Questions, createQuestions } from './questions.js';
import type { Contents } from './reports.js';
import type { CreateDataset } from './worker.js';

const POLLING_GAP_MS = 2000;

function describeContents({ reports, files, duplicates, skipped, simulatedLeftOut }: Contents): string {
  return [
    `${formatCount(reports, 'report')} from ${formatCount(files, 'file')}.`,
    duplicates > 0 && `Left out as duplicates: ${formatNumber(duplicates)}.`,
    simulatedLeftOut > 0 && `Left out as simulated: ${formatNumber(simulatedLeftOut)}.`,
    skipped > 0 && `Skipped as unreadable: ${formatNumber(skipped)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function problemList({ reports, skipped, problems }: Contents): Child {
  const title =
    problems.length < skipped ? `The first ${problems.length} that were skipped` : 'What was skipped';
  const items = problems.map(({ file, message }) => h('li', {}, `${file}: ${message}`));
  const isShort = skipped <= 3 || reports === 0;
  return (
    skipped > 0 &&
    h('details', { open: isShort }, h('summary', {}, title), h('ul', { class: 'skipped' }, items))
  );
}

function startSession(isLive: boolean) {
  const worker = new Worker(new URL('./field-worker.js', import.meta.url), { type: 'module' });
  const failed = new Promise<never>((_, reject) => {
    worker.onerror = () => reject(new Error('The worker that reads them did not run. Reload the page.'));
  });
  // Files that are dropped while others load wait their turn.
  return {
    worker,
    isLive,
    dataset: Promise.race([wrap<CreateDataset>(worker)(), failed]),
    loading: Promise.resolve(),
  };
}
type Session = ReturnType<typeof startSession>;

const notice = (...content: Child[]): HTMLElement =>
  h('section', { class: 'panel' }, h('div', { class: 'empty' }, ...content));

export function createView(shell: Shell): View {
  let session: Session | undefined;
  let shown: { questions: Questions; contents: Contents } | undefined;
  let question = newQuestion();
  const bar = h('progress', { 'aria-label': 'Progress' });
  const count = h('span', { class: 'hint' });
  const progress = h('div', { class: 'stack', hidden: true }, bar, count);
  const status = h('p', { role: 'status' });
  const body = h('div', { class: 'view' });
  const clear = button('Clear', () => open(newQuestion(), true));
  const read = selectField(CHOICES.read, (chosen) => open({ ...question, read: chosen }));
  const lede = 'Whether a release made it slower, for whom, and how many users gave up.';
  const heading = viewHeading('Field data', lede, h('div', { class: 'toolbar' }, read.element, clear));
  const element = h('div', { class: 'view field-data' }, heading, status, progress, body);

  async function ask(): Promise<void> {
    await shown?.questions.ask(question, shown.contents);
    shell.settingsChanged();
  }

  function open(next: Question, startsAgain = session?.isLive && next.read !== question.read): void {
    question = next;
    read.set(next.read);
    if (startsAgain) reset();
    void ask();
  }

  function restart(isLive?: boolean): Session | undefined {
    session?.worker.terminate();
    shown = undefined;
    progress.hidden = clear.hidden = true;
    read.element.hidden = !isLive;
    // A count that rises every few seconds is not to be read out each time.
    status.ariaLive = isLive ? 'off' : null;
    return (session = isLive === undefined ? undefined : startSession(isLive));
  }

  function reset(): void {
    if (isServedByCollector) return void follow(restart(true) as Session);
    restart();
    setText(status, '');
    const invitation =
      'Drop files of beacons or saved reports here: JSON Lines or JSON, gzipped or not. Nothing is uploaded.';
    const choose = button('Choose files', () => document.getElementById('file-picker')?.click(), {
      class: 'primary',
    });
    fill(body, notice(h('p', {}, invitation), choose));
  }

  async function replay(report: SavedReport): Promise<void> {
    try {
      await shell.open(
        { kind: 'report', report: withCheckedTrace(report, 'the report') },
        `Report ${report.id}`,
      );
    } catch (error) {
      showProblem(messageOf(error));
    }
  }

  function showProgress(share: number, reports: number): void {
    bar.value = share;
    setText(count, `${formatCount(reports, 'report')} so far`);
  }

  function startReading(what: string): void {
    shown = undefined;
    fill(body);
    setText(status, `Reading ${what}…`);
    showProgress(0, 0);
    progress.hidden = false;
  }

  async function show(
    dataset: Awaited<Session['dataset']>,
    contents: Contents,
    otherwise?: Child,
  ): Promise<void> {
    progress.hidden = true;
    if (contents.reports === 0) return fill(body, problemList(contents), otherwise);
    const change = (choices: Partial<Question>): void => open({ ...question, ...choices });
    const questions = shown?.questions ?? createQuestions(dataset, { element, change, replay });
    if (!shown) fill(body, problemList(contents), questions.element);
    shown = { questions, contents };
    await ask();
  }

  async function load(files: File[], current: Session): Promise<void> {
    startReading(formatCount(files.length, 'file'));
    clear.hidden = false;
    try {
      const dataset = await current.dataset;
      const contents = await dataset.add(files, proxy(showProgress));
      setText(status, describeContents(contents));
      await show(dataset, contents);
    } catch (error) {
      reset();
      showProblem(`The files were not read. ${messageOf(error)}`);
    }
  }

  async function follow(current: Session): Promise<void> {
    startReading("the collector's files");
    const address = new URL('collect', location.href).href;
    const waiting = notice(
      h('p', {}, 'No report has come yet. Add ', h('code', {}, `data-beacon="${address}"`), ' to the tag.'),
    );
    for (let isFirst = true; session === current; isFirst = false) {
      const startedAt = performance.now();
      try {
        if (isFirst || !(document.hidden || element.hidden)) {
          const dataset = await current.dataset;
          const contents = await dataset.collect(question.read, isFirst ? proxy(showProgress) : undefined);
          const cut = contents.isCut ? ' These are the newest 1 GB of those days.' : '';
          fill(
            status,
            describeContents(contents),
            cut,
            h('span', { class: 'unsaved' }, ' New ones appear as they come.'),
          );
          if (contents.reports !== shown?.contents.reports) await show(dataset, contents, waiting);
        }
      } catch (error) {
        setText(status, `The collector cannot be read, so this may be out of date. ${messageOf(error)}`);
      }
      // Many reports take long to search, and the user's own questions wait for the same worker.
      const gap = POLLING_GAP_MS + (isFirst ? 0 : 2 * (performance.now() - startedAt));
      await new Promise((resolve) => setTimeout(resolve, gap));
    }
  }

  open(question, true);
  return {
    element,
    // The reports are not in a link: they are the collector's, or the reader opens the same files.
    link: () => writeQuestion({ ...question, ...shown?.questions.pair, where: question.where }),
    openLink: (params) => open(readQuestion(params)),
    openFile(file) {
      if (file.kind !== 'reports') throw new InputError('Field data takes files of reports.');
      const current = session && !session.isLive ? session : (restart(false) as Session);
      current.loading = current.loading.then(() => load(file.files, current));
    },
  };
}
