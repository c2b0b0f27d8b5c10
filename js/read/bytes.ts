// A file's bytes a piece at a time, unpacked if it is gzipped, so that its size need not fit in memory.
import { Gunzip } from 'fflate';
import { fileError, fileText } from '../common/file-text.js';

const PIECE_BYTES = 256 * 1024;
/** The most that is held at once: one line, or a file that is not JSON Lines. */
const HELD_BYTES = 256 * 2 ** 20;
const NEWLINE = 0x0a;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3);

/** A file that can be read only once, such as standard input. */
export interface StreamedFile {
  name: string;
  pieces: AsyncIterable<Uint8Array>;
}

type Pieces = AsyncIterable<Uint8Array>;

async function* slices(file: Blob): Pieces {
  for (let start = 0; start < file.size; start += PIECE_BYTES)
    yield new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer());
}

/** At least `length` bytes of the start if there are so many, and all the pieces still to be read. */
async function peek(pieces: Pieces, length: number): Promise<[start: Uint8Array, all: Pieces]> {
  const rest = pieces[Symbol.asyncIterator]();
  const held = new Held();
  let next = rest.next();
  // Damage is left for the reading itself to report: what came before it is still good.
  for (
    let step;
    held.length < length && (step = await next.catch(() => null)) && !step.done;
    next = rest.next()
  )
    held.add(step.value);
  const start = held.take();
  // The caller may want only the start.
  next.catch(() => {});
  async function* all(): Pieces {
    yield start;
    for (let step = await next; !step.done; step = await rest.next()) yield step.value;
  }
  return [start, all()];
}

async function* gunzipped(pieces: Pieces): Pieces {
  const ready: Uint8Array[] = [];
  // A browser's DecompressionStream refuses gzip files that were joined, which is how logs are often kept.
  const gunzip = new Gunzip((piece) => ready.push(piece));
  const takes = (piece: Uint8Array): boolean => {
    try {
      gunzip.push(piece);
      return true;
    } catch {
      return false;
    }
  };
  const damage = fileError('the gzip data is cut short or damaged, so the rest of the file is missing.');
  for await (const piece of pieces) {
    const isSound = takes(piece);
    yield* ready.splice(0);
    if (!isSound) throw damage;
  }
  // fflate misses a cut that falls between two codes. Only after a whole file does it see another begin.
  let hasEnded = false;
  gunzip.onmember = () => (hasEnded = true);
  if (!takes(GZIP_HEADER) || !hasEnded) throw damage;
}

async function* unpacked(stored: Pieces, onRead?: (bytes: number) => void): Pieces {
  const [[first, second], pieces] = await peek(stored, 2);
  async function* counted(): Pieces {
    for await (const piece of pieces) {
      yield piece;
      onRead?.(piece.length);
    }
  }
  yield* first === GZIP_HEADER[0] && second === GZIP_HEADER[1] ? gunzipped(counted()) : counted();
}

/** The text of enough of the start to tell a file's layout, and all of its bytes. */
export async function open(
  file: Blob | StreamedFile,
  onRead?: (bytes: number) => void,
): Promise<{ start: string; pieces: Pieces }> {
  const [start, pieces] = await peek(
    unpacked(file instanceof Blob ? slices(file) : file.pieces, onRead),
    PIECE_BYTES,
  );
  return { start: new TextDecoder().decode(start.subarray(0, PIECE_BYTES)), pieces };
}

/** Pieces that belong together, up to the limit. */
class Held {
  #pieces: Uint8Array[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  add(piece: Uint8Array): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length > HELD_BYTES) {
      throw fileError('one JSON value is over 256 MiB. Split the file, or save it as JSON Lines.');
    }
  }

  take(): Uint8Array {
    const joined = new Uint8Array(this.#length);
    for (const piece of this.#pieces.reverse()) joined.set(piece, (this.#length -= piece.length));
    this.#pieces = [];
    return joined;
  }
}

export async function textOf(pieces: Pieces): Promise<string> {
  const held = new Held();
  for await (const piece of pieces) held.add(piece);
  return fileText(held.take());
}

/** Each line as bytes, so that a character which was cut in two spoils only its own line. */
export async function* linesOf(pieces: Pieces): Pieces {
  const held = new Held();
  for await (const piece of pieces) {
    let start = 0;
    for (let end; (end = piece.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      held.add(piece.subarray(start, end));
      yield held.take();
    }
    held.add(piece.subarray(start));
  }
  yield held.take();
}

/** Each item of a JSON list as bytes. It finds only where they end, and leaves the rest to the parser. */
export async function* itemsOf(pieces: Pieces): Pieces {
  const held = new Held();
  let [depth, isInString, isEscaped] = [0, false, false];
  for await (const piece of pieces) {
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const mark = String.fromCharCode(piece[at] as number);
      if (isEscaped) isEscaped = false;
      else if (mark === '"') isInString = !isInString;
      else if (isInString) isEscaped = mark === '\\';
      else if (mark === '[' || mark === '{') {
        if (depth++ === 0) start = at + 1;
      } else if (depth === 1 && (mark === ',' || mark === ']')) {
        held.add(piece.subarray(start, at));
        yield held.take();
        start = at + 1;
        if (mark === ']') depth--;
      } else if (mark === ']' || mark === '}') depth--;
    }
    if (depth > 0) held.add(piece.subarray(start));
  }
  if (depth !== 0) throw fileError('the list is cut short or damaged, so the rest of the file is missing.');
}

/** A list of objects that goes on past the start. A shorter one is parsed whole, which tells more of a fault. */
export const isLongList = (start: string): boolean =>
  start.length > PIECE_BYTES / 2 && /^\s*\[\s*\{/.test(start);

/** Two lines that each hold a whole object, which no single JSON document has at the left margin. */
export const isJsonLines = (start: string): boolean =>
  start.split('\n').filter((line) => /^\ufeff?\{.*\}\s*$/s.test(line)).length >= 2;
