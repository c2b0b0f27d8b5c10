// A trace or a report in a link: its JSON, deflated, in base64url. The zlib wrapper's checksum tells a damaged one.
import type { Report, Trace } from 'streamgauge';
import { readTrace } from 'streamgauge/simulate';
import type { SavedFile } from '../files/read.js';
import { InputError, clauseOf } from '../input/error.js';
import { MAX_LINK_LENGTH } from './link.js';

// Room for the link's other settings.
const MAX_PACKED_LENGTH = MAX_LINK_LENGTH - 1000;
const MAX_UNPACKED_BYTES = 8_000_000;

async function pack(value: unknown): Promise<string> {
  const json = new Blob([JSON.stringify(value)]);
  const deflated = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join('');
  const packed = btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  if (packed.length > MAX_PACKED_LENGTH || json.size > MAX_UNPACKED_BYTES) {
    throw new InputError('This trace is too long for a link. Use Save trace and send the file.');
  }
  return packed;
}

async function inflate(packed: string): Promise<string> {
  const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller) {
      size += piece.length;
      if (size > MAX_UNPACKED_BYTES) throw new RangeError('too large');
      controller.enqueue(piece);
    },
  });
  const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
  return new Response(deflated.pipeThrough(new DecompressionStream('deflate')).pipeThrough(bounded)).text();
}

function unpack(packed: string, what: 'trace' | 'report'): Promise<string> {
  return inflate(packed).catch(() => {
    throw new InputError(`Its ${what} is damaged. Ask for the link again, or for the ${what} as a file.`);
  });
}

export const packTrace = (trace: Trace): Promise<string> => pack(readTrace(trace));

type Finding = Report['diagnosis']['findings'][number];

/** Text in evidence is the page's own name for a script, a function or a step. Only `thread` is a word of ours. */
function withoutNames({ code, evidence }: Finding): Finding {
  const kept = Object.entries(evidence).filter(
    ([key, value]) => typeof value === 'number' || key === 'thread',
  );
  return { code, evidence: Object.fromEntries(kept) };
}

/** A link is passed around, so it leaves out what could name a user, a visit or an internal system. */
export function packReport(report: Report): Promise<string> {
  const { turn, request, timing, diagnosis, network, page } = report;
  return pack({
    ...report,
    id: 'linked',
    labels: {},
    turn: turn && { ...turn, id: 'linked' },
    request: { ...request, url: null, responseId: null },
    timing: { ...timing, marks: {} },
    diagnosis: { ...diagnosis, findings: diagnosis.findings.map(withoutNames) },
    network: { ...network, serverTiming: null },
    page: { ...page, timeZone: null, visit: '' },
  } satisfies Report);
}

export async function unpackReport(packed: string): Promise<SavedFile> {
  const [json, { readFile }] = await Promise.all([unpack(packed, 'report'), import('../files/read.js')]);
  return readFile(new Blob([json]));
}

export async function unpackTrace(packed: string): Promise<Trace> {
  const json = await unpack(packed, 'trace');
  try {
    return readTrace(json);
  } catch (error) {
    throw new InputError(`In its trace, ${clauseOf(error)}.`);
  }
}
