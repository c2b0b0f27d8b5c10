// Every way to read a body.
import { ANSWER, FIRST, GATE, HELD, REST, WHOLE_ANSWER, delta, pause, sleep } from '../../support/plans.js';
import { attempt, decode, describeResponse, readAll } from './observing.js';

const reads = (read, plan = ANSWER) => ({
  reports: ['complete'],
  async run({ ask }) {
    const response = await ask(plan);
    return [await read(response), response.bodyUsed, response.body.locked];
  },
});

async function readByob(response, size) {
  const { value: reader, threw } = await attempt(() => response.body.getReader({ mode: 'byob' }));
  if (threw) return [threw, await response.text()];
  const bytes = [];
  for (let buffer = new ArrayBuffer(size); ;) {
    const { done, value } = await reader.read(new Uint8Array(buffer));
    if (done) return [decode(new Uint8Array(bytes)), value.byteLength];
    bytes.push(...value);
    buffer = value.buffer;
  }
}

export default {
  'a reader': reads((response) => readAll(response.body.getReader())),
  'a BYOB reader with a small buffer': reads((response) => readByob(response, 7)),
  'a BYOB reader with a large buffer': reads((response) => readByob(response, 65_536)),
  'async iteration': reads(async (response) => {
    if (!response.body[Symbol.asyncIterator]) return response.text();
    const chunks = [];
    for await (const chunk of response.body) chunks.push(chunk);
    return new Blob(chunks).text();
  }),
  pipeTo: reads(async ({ body }) => {
    const chunks = [];
    await body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
    return new Blob(chunks).text();
  }),
  pipeThrough: reads(({ body }) => readAll(body.pipeThrough(new TextDecoderStream()).getReader())),
  tee: reads(({ body }) => Promise.all(body.tee().map((branch) => readAll(branch.getReader())))),
  text: reads((response) => response.text()),
  json: reads((response) => response.json(), WHOLE_ANSWER),
  'json of what is not JSON': reads((response) => attempt(response.json())),
  blob: reads(async (response) => {
    const blob = await response.blob();
    return [blob.type, await blob.text()];
  }),
  bytes: reads(async (response) => decode(await (response.bytes?.() ?? response.arrayBuffer()))),
  arrayBuffer: reads(async (response) => decode(await response.arrayBuffer())),
  formData: reads(async (response) => [...(await response.formData())], {
    ...ANSWER,
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
  }),
  'formData of what is not a form': reads((response) => attempt(response.formData())),
  "the prototype's own method": reads((response) => Response.prototype.text.call(response)),
  'a method borrowed for another Response': reads(async (response) => [
    await response.text.call(new Response('another')),
    await response.clone.call(new Response('a third')).text(),
    await attempt(() => response.text.call({})),
    await response.text(),
  ]),
  'a method that the page replaces': reads((response) => {
    const { text } = response;
    response.text = async () => (await text.call(response)).length;
    return response.text();
  }),
  'reading twice': reads(async (response) => [
    await response.text(),
    await attempt(() => response.text()),
    await attempt(() => response.clone()),
  ]),
  'reading a locked body': reads(async (response) => {
    const reader = response.body.getReader();
    const refused = await attempt(() => response.text());
    reader.releaseLock();
    return [refused, response.bodyUsed, await attempt(response.text())];
  }),
  'another Response': {
    reports: ['complete'],
    async run({ ask }) {
      const response = await ask(ANSWER);
      return new Response(response.body, response).text();
    },
  },
  'the Cache API': reads(async (response) => {
    const cache = await caches.open('answers');
    await cache.put('/saved', response);
    const saved = await cache.match('/saved');
    return [saved.status, saved.headers.get('content-type'), await saved.text()];
  }),
  'clone, and a clone of that': reads(async (response) => {
    const copy = response.clone();
    const all = [response, copy, copy.clone()];
    return [all.map(describeResponse), await Promise.all(all.map((one) => one.text()))];
  }),
  'a BYOB reader on a clone': reads(async (response) => [
    await readByob(response.clone(), 64),
    await response.text(),
  ]),
  'a page that overwrites and gives away its chunks': reads(async ({ body }) => {
    const reader = body.getReader();
    for (let read; !(read = await reader.read()).done;) {
      read.value.fill(0);
      structuredClone(read.value, { transfer: [read.value.buffer] });
    }
  }),
  'a character split between reads': reads((response) => response.text(), {
    steps: [FIRST, REST.split('東')[0], { hex: 'e69d' }, pause(20), { hex: 'b1' }, REST.split('東')[1]],
  }),
  'a body that is never read': {
    reports: ['complete'],
    run: async ({ ask, closed }) => [(await ask(ANSWER)).bodyUsed, await closed()],
  },
  'fetch resolves on headers, and each read as it comes': {
    reports: ['complete'],
    async run({ ask, go }) {
      const reader = (await ask(HELD)).body.getReader();
      const first = decode((await reader.read()).value);
      await go();
      return [first, await readAll(reader), await attempt(reader.closed)];
    },
  },
  'a second reader after one that was waiting': {
    reports: ['complete'],
    async run({ ask, go }) {
      const { body } = await ask(HELD);
      const reader = body.getReader();
      await reader.read();
      const waiting = attempt(reader.read());
      reader.releaseLock();
      await go();
      return [await waiting, await readAll(body.getReader())];
    },
  },
  // A page that waits after each read would fall ever further behind if it got the events one by one.
  'a slow reader catches up in a few reads': {
    reports: ['complete'],
    hasOtherText: true,
    async run({ ask, go, closed }) {
      const burst = Array.from({ length: 30 }, () => [delta('a'), pause(3)]).flat();
      const reader = (await ask({ steps: [FIRST, GATE, ...burst, REST] })).body.getReader();
      await reader.read();
      await go();
      await closed();
      await sleep(200);
      let count = 0;
      while (!(await reader.read()).done) count++;
      return count <= 5;
    },
  },
};
