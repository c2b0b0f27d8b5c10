import Anthropic from '@anthropic-ai/sdk';
import { onQuestion } from '../shared/chat.js';

onQuestion(({ prompt, baseUrl, apiKey, model }, show) => {
  const client = new Anthropic({ baseURL: baseUrl, apiKey, dangerouslyAllowBrowser: true });
  return client.messages
    .stream({ model, max_tokens: 1024, messages: [{ role: 'user', content: prompt }] })
    .on('text', show)
    .finalMessage();
});
