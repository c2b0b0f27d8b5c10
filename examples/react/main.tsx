import { useChat } from '@ai-sdk/react';
import { type UIMessage, getToolName, isToolUIPart } from 'ai';
import { Fragment, type ReactNode, StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { figuresOf } from '../shared/figures.js';
import { useStreamgauge } from './use-streamgauge.js';

function Message({ role, parts }: UIMessage): ReactNode {
  return parts.map((part, index) => (
    <Fragment key={index}>
      {part.type === 'text' && <p className={role === 'user' ? 'aside' : 'answer'}>{part.text}</p>}
      {isToolUIPart(part) && (
        <p className="aside">
          {getToolName(part)}: {part.state === 'output-available' ? 'done' : 'running…'}
        </p>
      )}
    </Fragment>
  ));
}

function Chat(): ReactNode {
  const report = useStreamgauge({ labels: { page: 'react-example' } });
  const { messages, sendMessage, status, error } = useChat();
  const [text, setText] = useState('What is the weather in Oslo?');
  const isBusy = status === 'submitted' || status === 'streaming';
  return (
    <>
      <h1>
        streamgauge with <code>useChat</code>
      </h1>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void sendMessage({ text });
        }}
      >
        <input
          name="prompt"
          aria-label="Message"
          value={text}
          onChange={(event) => setText(event.target.value)}
          required
        />
        <button disabled={isBusy}>Send</button>
      </form>
      <div role="log">
        {messages.map((message) => (
          <Message key={message.id} {...message} />
        ))}
        {error && <p>{error.message}</p>}
      </div>
      <dl id="figures">
        {report &&
          figuresOf(report).map(([name, figure], index) => (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{figure}</dd>
            </Fragment>
          ))}
      </dl>
      <details>
        <summary>The messages</summary>
        <pre id="result">{!isBusy && messages.length > 0 && JSON.stringify(messages, null, 2)}</pre>
      </details>
      <details>
        <summary>The report</summary>
        <pre id="report">{JSON.stringify(report, null, 2)}</pre>
      </details>
    </>
  );
}

createRoot(document.querySelector('main') as HTMLElement).render(
  <StrictMode>
    <Chat />
  </StrictMode>,
);
