// Reads a response to the end of its answer, which some servers do not follow by closing the connection.
import { analyze } from '../index.js';

const ERROR_BODY_BYTES = 16_384;
/** After `[DONE]`, a moment for the close, which keeps the connection for the next request. */
const QUIET_AFTER_DONE_MS = 100;
/** After any other end: time for the usage, which may follow the finish reason. */
const QUIET_MS = 1000;
const DONE = /data: ?\[DONE\]\s*$/;
const LONGEST_KEEP_ALIVE = 64;

const isKeepAlive = (bytes: Uint8Array): boolean =>
  bytes.length <= LONGEST_KEEP_ALIVE && !/^[^:\s]/m.test(String.fromCharCode(...bytes));

export interface Body {
  /** The start of an error's body. It is empty for a status of 2xx. */
  errorText: string;
  /** Where the server left the connection open: when the last bytes came, by `performance.now()`. */
  leftOpenAt: number | undefined;
}

export interface BodyOptions {
  assetsUrl: string | undefined;
  /** Whether a house format has ended, which only its `extract` can say. */
  hasHouseFormatEnded: (() => boolean) | undefined;
  /** Called for each read that is more than a comment to keep the connection open. */
  onData(): void;
}

async function hasFormatEnded(response: Response, reads: Uint8Array[], assetsUrl?: string): Promise<boolean> {
  const contentType = response.headers.get('content-type') ?? '';
  const chunks = reads.map((bytes): [number, Uint8Array] => [0, bytes]);
  const { outcome, errorKind, finishReason, request } = await analyze(
    { status: response.status, contentType, headersAtMs: 0, endAtMs: 0, chunks },
    { tokenizer: 'estimate', assetsUrl },
  );
  // Plain text is complete wherever it stops, and a server that runs a tool goes on after its call.
  const hasEndEvent = request.format !== 'text' && request.format !== 'unknown';
  return (
    errorKind === 'in-stream' || (outcome === 'complete' && hasEndEvent && finishReason !== 'tool-calls')
  );
}

export async function readBody(response: Response, options: BodyOptions): Promise<Body> {
  const reader = response.body?.getReader();
  const reads: Uint8Array[] = [];
  let size = 0;
  let leftOpenAt: number | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function cancelIfOver(): void {
    const [readAt, count] = [performance.now(), reads.length];
    const saidDone = DONE.test(new TextDecoder().decode(reads.at(-1)?.subarray(-32)));
    const check = async (): Promise<void> => {
      const isOver =
        saidDone ||
        !response.ok ||
        (options.hasHouseFormatEnded?.() ?? (await hasFormatEnded(response, reads, options.assetsUrl)));
      if (!isOver || reads.length > count) return;
      leftOpenAt = readAt;
      await reader?.cancel();
    };
    clearTimeout(timer);
    // Where the check fails, the time-out still ends the request.
    timer = setTimeout(() => void check().catch(() => {}), saidDone ? QUIET_AFTER_DONE_MS : QUIET_MS);
  }

  try {
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
      reads.push(read.value);
      size += read.value.length;
      if (!isKeepAlive(read.value)) options.onData();
      if (!response.ok && size > ERROR_BODY_BYTES) await reader?.cancel();
      else cancelIfOver();
    }
  } finally {
    clearTimeout(timer);
  }
  const errorText = response.ok ? '' : await new Blob(reads as BlobPart[]).slice(0, ERROR_BODY_BYTES).text();
  return { errorText, leftOpenAt };
}
