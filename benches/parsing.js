// A whole `analyze` (framing, parsing, metering and the report) beside what a page spends on parsing alone:
// TextDecoder, eventsource-parser and JSON.parse. Needs `npm run build` first.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createParser } from 'eventsource-parser';
import { analyze } from '../dist/index.js';
import { root } from '../scripts/paths.js';

const EVENTS = 20_000;
const ROUNDS = 15;

/** Each recording's format, and how a page gets the text of one of its events. */
const STREAMS = {
  'llamacpp-chat': ['openai-chat', (event) => event.choices[0]?.delta.content],
  'llamacpp-messages': ['anthropic', (event) => event.delta?.text],
  'llamacpp-responses': ['openai-responses', (event) => event.delta],
};

/** A real recording, with its events of text repeated until there are enough. */
function longRecording(name, textOf, eventsPerRead) {
  const { chunks, contentType } = JSON.parse(
    readFileSync(join(root, 'tests/recordings', `${name}.json`), 'utf8'),
  );
  const body = Buffer.concat(chunks.map(([, bytes]) => Buffer.from(bytes, 'base64'))).toString();
  const events = body.split(/(?<=\n\n)/).filter((event) => {
    const data = event.match(/^data: (\{.*)/m)?.[1];
    return data && textOf(JSON.parse(data));
  });
  const reads = Array.from({ length: EVENTS / eventsPerRead }, (_, read) => {
    const eventAt = (_, index) => events[(read * eventsPerRead + index) % events.length];
    return [
      100 + read * 10,
      new TextEncoder().encode(Array.from({ length: eventsPerRead }, eventAt).join('')),
    ];
  });
  return { status: 200, contentType, headersAtMs: 50, endAtMs: reads.at(-1)[0], chunks: reads };
}

function parseAsAPage({ chunks }, textOf) {
  let answer = '';
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ data }) => (answer += textOf(JSON.parse(data))) });
  for (const [, bytes] of chunks) parser.feed(decoder.decode(bytes, { stream: true }));
  return answer;
}

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const rows = {};
for (const [name, [format, textOf]] of Object.entries(STREAMS)) {
  for (const eventsPerRead of [1, 50]) {
    const recording = longRecording(name, textOf, eventsPerRead);
    const measure = () => analyze(recording, { tokenizer: 'estimate' });
    const { request, cadence } = await measure();
    assert.deepEqual([request.format, cadence.chunks], [format, recording.chunks.length]);
    let [ours, peer] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      ours = Math.min(ours, await time(measure));
      peer = Math.min(peer, await time(() => parseAsAPage(recording, textOf)));
    }
    const perEvent = (ms) => Number(((ms * 1000) / EVENTS).toFixed(2));
    rows[`${format}, ${eventsPerRead} a read`] = {
      'analyze, µs an event': perEvent(ours),
      'eventsource-parser + JSON.parse': perEvent(peer),
      ratio: Number((ours / peer).toFixed(2)),
    };
  }
}
console.log(`Parsing ${EVENTS} events, the best of ${ROUNDS} rounds`);
console.table(rows);
