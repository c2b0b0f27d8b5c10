// What every app does on its server.
import { summarize, wrapFetch } from 'streamgauge';
import { estimate } from 'streamgauge/simulate';

export async function measureOnServer(modelUrl) {
  const report = await new Promise((onReport, onError) => {
    wrapFetch(fetch, onReport)(modelUrl, { method: 'POST', body: '{}' })
      .then((response) => response.text())
      .catch(onError);
  });
  const { requests } = await summarize([report]);
  const { firstAnswerMs } = await estimate({ ttftMs: 400, tokensPerSecond: 50 }, 100);
  return { report, requests, firstAnswerMs };
}
