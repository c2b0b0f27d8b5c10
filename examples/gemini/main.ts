import { GoogleGenAI } from '@google/genai';
import { onQuestion } from '../shared/chat.js';

onQuestion(async ({ prompt, baseUrl, apiKey, model }, show) => {
  const client = new GoogleGenAI({ apiKey, httpOptions: { baseUrl } });
  const chunks = [];
  for await (const chunk of await client.models.generateContentStream({ model, contents: prompt })) {
    show(chunk.text ?? '');
    chunks.push(chunk);
  }
  return chunks;
});
