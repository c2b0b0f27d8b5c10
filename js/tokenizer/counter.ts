export type Text = string | Uint8Array;
export type Counter = (texts: Text[]) => Promise<Uint32Array<ArrayBuffer>[]>;

/** See `tokenizer/src/exports.rs`. */
interface Exports {
  memory: WebAssembly.Memory;
  begin(length: number): number;
  step(): number;
  ends(): number;
  count(): number;
}

const SLICE_MS = 4;
const COPIED_AT_ONCE = 1 << 17;
/** Wasm memory never shrinks, so an instance that a long text has grown past this is let go. */
const KEPT_MEMORY_BYTES = 32 << 20;

/** Work that may be paused at each `yield`. */
type Steps<Result> = Generator<void, Result>;

function* encode(text: Text): Steps<Uint8Array[]> {
  const encoder = new TextEncoder();
  const parts: Uint8Array[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + COPIED_AT_ONCE;
    if (typeof text === 'string') {
      const cutsSurrogatePair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
      if (cutsSurrogatePair) end++;
      parts.push(encoder.encode(text.slice(start, end)));
    } else parts.push(text.subarray(start, end));
    yield;
  }
  return parts;
}

function* findEnds(wasm: Exports, text: Text): Steps<Uint32Array<ArrayBuffer>> {
  const parts = yield* encode(text);
  let address = wasm.begin(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
  for (const part of parts) {
    new Uint8Array(wasm.memory.buffer).set(part, address);
    address += part.length;
    yield;
  }
  while (!wasm.step()) yield;

  const found = new Uint32Array(wasm.memory.buffer, wasm.ends() >>> 0, wasm.count());
  const ends = new Uint32Array(found.length);
  for (let start = 0; start < found.length; start += COPIED_AT_ONCE) {
    ends.set(found.subarray(start, start + COPIED_AT_ONCE), start);
    yield;
  }
  return ends;
}

/** Counts on this thread, one call after another. With `pause`, it awaits that every few milliseconds. */
export function createCounter(module: WebAssembly.Module, pause?: () => Promise<void>): Counter {
  let kept: Exports | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  // Shared by all calls, or many short ones in a row would add up to one long task.
  let pauseAt = 0;

  async function count(texts: Text[]): ReturnType<Counter> {
    const wasm = kept ?? ((await WebAssembly.instantiate(module)).exports as unknown as Exports);
    // Kept again only on success: a trap leaves the instance in no known state.
    kept = undefined;
    const results = [];
    for (const text of texts) {
      const steps = findEnds(wasm, text);
      let step;
      do {
        if (pause && performance.now() >= pauseAt) {
          await pause();
          pauseAt = performance.now() + SLICE_MS;
        }
        step = steps.next();
      } while (!step.done);
      results.push(step.value);
    }
    if (wasm.memory.buffer.byteLength <= KEPT_MEMORY_BYTES) kept = wasm;
    return results;
  }

  return (texts) => {
    const result = queue.then(() => count(texts));
    queue = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  };
}
