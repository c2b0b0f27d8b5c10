import type { Options, Recording } from '../common/options.js';
import type { Report } from '../generated/report.js';
import { Ending, Interest } from '../tap/capture.js';
import { countExactly } from './counting.js';
import { newId, textLabels } from './identity.js';
import { type Tenant, loadWasm, recover, release, tenants } from './runtime.js';
import { openStream } from './settings.js';

function refuse(field: string, expected: string): never {
  throw new TypeError(`streamgauge: recording${field} must be ${expected}`);
}

function time(value: unknown, field: string, earliest: number): number {
  if (typeof value === 'number' && value >= earliest && value < Infinity) return value;
  return refuse(
    field,
    earliest ? `a time in milliseconds, not before ${earliest}` : 'a time in milliseconds, 0 or more',
  );
}

function bytesOf(value: unknown, field: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  try {
    if (typeof value === 'string') {
      const binary = atob(value);
      const bytes = new Uint8Array(binary.length);
      for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
      return bytes;
    }
  } catch {
    // Refused below.
  }
  return refuse(field, 'base64 text or a Uint8Array');
}

function checkedReads(recording: Recording): [number, Uint8Array][] {
  if (!recording || typeof recording !== 'object') refuse('', 'an object');
  const { status, contentType, chunks } = recording;
  if (!Number.isInteger(status) || status < 100 || status > 999)
    refuse('.status', 'an HTTP status, such as 200');
  if (typeof contentType !== 'string') refuse('.contentType', 'a string');
  if (!Array.isArray(chunks)) refuse('.chunks', 'an array of [atMs, bytes]');
  let last = time(recording.headersAtMs, '.headersAtMs', 0);
  const reads = chunks.map((chunk, index): [number, Uint8Array] => {
    const field = `.chunks[${index}]`;
    if (!Array.isArray(chunk)) refuse(field, '[atMs, bytes]');
    last = time(chunk[0], `${field}[0]`, last);
    return [last, bytesOf(chunk[1], `${field}[1]`)];
  });
  time(recording.endAtMs, '.endAtMs', last);
  return reads;
}

export async function analyzeRecording(recording: Recording, options: Options): Promise<Report> {
  const reads = checkedReads(recording);
  await loadWasm(options.assetsUrl);
  let lost: unknown;
  const tenant: Tenant = { evict: (reason) => void (lost = reason) };
  tenants.add(tenant);
  try {
    let ending = Ending.Closed;
    const stream = openStream(Interest.Requested, '', options, () => (ending = Ending.DeclaredAborted));
    stream.headers(recording.headersAtMs, recording.status, recording.contentType);
    for (const [at, bytes] of reads) stream.bytes(at, bytes);
    stream.end(recording.endAtMs, ending);
    const tokenEnds = await countExactly(stream, { tokenizer: 'exact', ...options });
    if (lost) throw lost;
    for (const ends of tokenEnds) stream.counted(ends);
    const report = JSON.parse(stream.report()) as Report;
    stream.free();
    release(tenant);
    return { ...report, id: newId(), startedAt: Date.now(), labels: textLabels(options.labels) };
  } catch (error) {
    if (!lost) recover(error);
    throw error;
  }
}
