// A React chat that draws its old answers again for every chunk of a new one.
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

function OldAnswer({ text }) {
  for (const until = performance.now() + 150; performance.now() < until;);
  return <p>{text}</p>;
}

async function readAnswer(content, onText) {
  const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content }] });
  const response = await fetch('/v1/chat/completions', { method: 'POST', body });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let events = '';
  for (let read; !(read = await reader.read()).done;) {
    events += read.value;
    onText([...events.matchAll(/"content":("[^"]*")/g)].map(([, text]) => JSON.parse(text)).join(''));
  }
}

function Chat() {
  const [turns, setTurns] = useState([]);
  function send(form) {
    const question = form.get('question');
    const show = (answer) => flushSync(() => setTurns([...turns, { question, answer }]));
    setTimeout(show, 0, '');
    void readAnswer(question, show);
  }
  return (
    <main>
      {turns.map(({ question, answer }, index) => (
        <section key={index}>
          <p>{question}</p>
          {index < turns.length - 1 ? <OldAnswer text={answer} /> : <p>{answer}</p>}
        </section>
      ))}
      <form action={send}>
        <input name="question" aria-label="Message" />
      </form>
    </main>
  );
}

createRoot(document.querySelector('#chat')).render(<Chat />);
