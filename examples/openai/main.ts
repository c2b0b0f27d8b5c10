import OpenAI from 'openai';
import { onQuestion } from '../shared/chat.js';

onQuestion(({ prompt, baseUrl, apiKey, model }, show) => {
  const client = new OpenAI({ baseURL: baseUrl, apiKey, dangerouslyAllowBrowser: true });
  return client.chat.completions
    .stream({ model, messages: [{ role: 'user', content: prompt }], stream_options: { include_usage: true } })
    .on('content', show)
    .finalChatCompletion();
});
