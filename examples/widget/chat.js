// An ordinary chat page. It knows nothing of streamgauge.
const form = document.querySelector('form');
const log = document.querySelector('#log');

function addMessage(role, text = '') {
  const message = Object.assign(document.createElement('p'), { className: role, textContent: text });
  return log.appendChild(message);
}

/** A line is an OpenAI event or an Ollama message. */
function textOf(line) {
  const json = line.replace(/^data: /, '');
  const { choices, message } = json.startsWith('{') ? JSON.parse(json) : {};
  return (choices?.[0]?.delta ?? message)?.content ?? '';
}

function withBold(markdown) {
  const bold = (textContent) => Object.assign(document.createElement('b'), { textContent });
  return markdown.split('**').map((part, index) => (index % 2 ? bold(part) : part));
}

async function* answerText(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split('\n');
    rest = lines.pop();
    yield lines.map(textOf).join('');
  }
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const [{ value, dataset }] = form.recording.selectedOptions;
  addMessage('user', dataset.prompt);
  const answer = addMessage('assistant');
  log.scrollTop = log.scrollHeight;
  try {
    const response = await fetch(`/${value}/api/chat`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ stream: true, messages: [{ role: 'user', content: dataset.prompt }] }),
    });
    let markdown = '';
    for await (const text of answerText(response)) {
      answer.replaceChildren(...withBold((markdown += text)));
      log.scrollTop = log.scrollHeight;
    }
  } catch (error) {
    answer.append(` (${error.message})`);
  }
});

for (const { name, prompt, path } of await (await fetch('/questions')).json()) {
  const option = new Option(`${prompt} (${path})`, name);
  option.dataset.prompt = prompt;
  form.recording.add(option);
}
