// The tokenizer's Worker. Bundlers copy this file as a plain asset, so it must import no other entry.
import { type Counter, createCounter } from './tokenizer/counter.js';
import type { WorkerReply, WorkerRequest } from './tokenizer/messages.js';

let counter: Counter;

function reply(message: WorkerReply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

async function answer({ data }: MessageEvent<WorkerRequest>): Promise<void> {
  if (!Array.isArray(data)) counter = createCounter(data);
  try {
    const ends = await counter(Array.isArray(data) ? data : []);
    reply(
      { ends },
      ends.map(({ buffer }) => buffer),
    );
  } catch (error) {
    reply({ error: String(error) });
  }
}

if ('WorkerGlobalScope' in globalThis) {
  onmessage = answer;
  onmessageerror = () => reply('unusable');
}
