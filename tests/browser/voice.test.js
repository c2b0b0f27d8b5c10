// A voice API's socket carries one spoken answer after another, and nothing is typed.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { WebSocketServer } from 'ws';
import { launchChromium } from '../support/chromium.js';
import { brief, kitPage, scriptTag } from '../support/kit-page.js';
import { words } from '../support/paced.js';
import { serveScripted } from '../support/scripted.js';

const THINKING_MS = 200;
/** Four seconds of 16-bit sound at 24 kHz, so that each answer has over a minute of it. */
const SOUND = Buffer.alloc(192_000, 'sound').toString('base64');
const ANSWERS = [
  'Let me tell you about the',
  'The ferry leaves the north pier at seven and reaches the island a little before eight.',
  'On Sundays the first boat waits until nine because the harbour office opens late that day.',
];

const APIS = {
  'openai-realtime': {
    microphone: { type: 'input_audio_buffer.append', audio: 'AAAA' },
    encode: JSON.stringify,
    opening: [
      { type: 'input_audio_buffer.speech_stopped', event_id: 'e', item_id: 'q' },
      { type: 'conversation.item.input_audio_transcription.delta', item_id: 'q', delta: 'When is' },
      { type: 'conversation.item.input_audio_transcription.delta', item_id: 'q', delta: ' the ferry?' },
      { type: 'response.created', response: { object: 'realtime.response', status: 'in_progress' } },
    ],
    say: (delta) => [
      { type: 'response.output_audio.delta', delta: SOUND },
      { type: 'response.output_audio_transcript.delta', delta },
    ],
    ending: (isCancelled) => [
      { type: 'response.done', response: { status: isCancelled ? 'cancelled' : 'completed' } },
      { type: 'rate_limits.updated', rate_limits: [] },
    ],
  },
  'gemini-live': {
    microphone: { realtimeInput: { audio: { mimeType: 'audio/pcm', data: 'AAAA' } } },
    encode: (message) => Buffer.from(JSON.stringify(message)),
    opening: [
      { serverContent: { inputTranscription: { text: 'When is' } } },
      { voiceActivity: { type: 'ACTIVITY_END' } },
      { serverContent: { inputTranscription: { text: ' the ferry?' } } },
    ],
    say: (text) => [
      { serverContent: { modelTurn: { parts: [{ inlineData: { mimeType: 'audio/pcm', data: SOUND } }] } } },
      { serverContent: { outputTranscription: { text } } },
    ],
    ending: (isCancelled) => [
      { serverContent: isCancelled ? { interrupted: true } : { generationComplete: true } },
      {
        serverContent: { turnComplete: true },
        usageMetadata: { promptTokenCount: 9, responseTokenCount: 900 },
      },
    ],
  },
};

async function talk(socket, { encode, opening, say, ending }) {
  const send = (messages) => messages.forEach((message) => socket.send(encode(message)));
  for (const answer of ANSWERS) {
    send(opening);
    await sleep(THINKING_MS);
    for (const word of words(answer)) {
      send(say(word));
      await sleep(10);
    }
    send(ending(answer === ANSWERS[0]));
    await sleep(100);
  }
}

/** Runs in the page, which shows each answer's transcript. */
async function listen([format, microphone, count]) {
  await window.kit.warmUp();
  const socket = new WebSocket(`ws://${location.host}/${format}`);
  let shown;
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => setInterval(() => socket.send(JSON.stringify(microphone)), 100);
  socket.onmessage = ({ data }) => {
    const { type, delta, serverContent } = JSON.parse(
      typeof data === 'string' ? data : new TextDecoder().decode(data),
    );
    const text =
      type === 'response.output_audio_transcript.delta' ? delta : serverContent?.outputTranscription?.text;
    if (text) (shown ??= window.kit.bubble()).textContent += text;
    if (type === 'response.done' || serverContent?.turnComplete) shown = undefined;
  };
  return window.kit.take(count);
}

let browser, server;
before(async () => {
  [browser, server] = await Promise.all([launchChromium(), serveScripted()]);
  server.routes['/voice'] = kitPage(scriptTag('data-tokenizer="exact"'));
  const sockets = new WebSocketServer({ server: server.server });
  sockets.on('connection', (socket, { url }) =>
    socket.once('message', () => talk(socket, APIS[url.slice(1)])),
  );
});
after(async () => (await browser.close(), server.close()));

for (const [format, { microphone }] of Object.entries(APIS)) {
  test(`${format}: a cancelled answer and the two after it each get a report, timed from the end of speech`, async (t) => {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(`${server.origin}/voice`);
    const reports = await page.evaluate(listen, [format, microphone, ANSWERS.length]);
    reports.sort((a, b) => a.startedAt - b.startedAt);
    assert.deepEqual(
      reports.map(brief),
      ['aborted', 'complete', 'complete'].map((outcome) => `websocket ${format} ${outcome}`),
    );
    for (const [index, { tokens, timing, gaveUp }] of reports.entries()) {
      const firstAudio = timing.marks['first-audio'];
      assert.deepEqual([tokens.answer, gaveUp], [countTokens(ANSWERS[index]), false]);
      assert.ok(firstAudio >= 0 && firstAudio <= timing.firstAnswerMs, JSON.stringify(timing));
      assert.ok(timing.visibleLatencyMs >= firstAudio, JSON.stringify(timing));
    }
    assert.equal(new Set(reports.map(({ turn }) => turn.id)).size, ANSWERS.length);
  });
}
