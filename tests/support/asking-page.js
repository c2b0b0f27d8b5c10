/** A page whose `ask(url, init)` posts a prompt and shows the answer as it streams. `head` goes first. */
export const askingPage = (head = '') => `<!doctype html>${head}<p id="answer"></p><script>
  async function ask(url, init) {
    const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hello there' }] });
    const response = await fetch(url, { method: 'POST', body, ...init });
    const shown = document.getElementById('answer');
    shown.textContent = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const [, content] of text.matchAll(/"content":"(.*?)"/g)) shown.append(content);
    }
  }
</script>`;
