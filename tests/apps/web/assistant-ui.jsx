import * as ui from '@assistant-ui/react';
import { AssistantChatTransport, useChatRuntime } from '@assistant-ui/react-ai-sdk';
import { MarkdownTextPrimitive } from '@assistant-ui/react-markdown';
import { createRoot } from 'react-dom/client';

const transport = new AssistantChatTransport({ api: '/assistant-ui/answer' });
const parts = { Text: () => <MarkdownTextPrimitive />, Reasoning: ({ text }) => <aside>{text}</aside> };

function Message() {
  return (
    <ui.MessagePrimitive.Root>
      <ui.MessagePrimitive.Parts components={parts} />
    </ui.MessagePrimitive.Root>
  );
}

function App() {
  return (
    <ui.AssistantRuntimeProvider runtime={useChatRuntime({ transport })}>
      <ui.ThreadPrimitive.Messages components={{ Message }} />
      <ui.ComposerPrimitive.Root>
        <ui.ComposerPrimitive.Input />
      </ui.ComposerPrimitive.Root>
    </ui.AssistantRuntimeProvider>
  );
}

createRoot(document.querySelector('main')).render(<App />);
