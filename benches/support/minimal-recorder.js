// The peer for our share of the main thread: the least that any recorder of this design must do. It relays the reads,
// notes the text that changed in each frame, and parses four times a second. It judges nothing, and never asks
// whether text can be seen.

/** Runs in the page. */
export function installMinimalRecorder() {
  const [reads, frames] = [[], []];

  async function relay(reader, controller) {
    for (let read; !(read = await reader.read()).done;) {
      reads.push([performance.now(), read.value.slice()]);
      controller.enqueue(read.value);
    }
    controller.close();
  }
  const nativeFetch = fetch;
  window.fetch = async (...args) => {
    const response = await nativeFetch(...args);
    const start = (controller) => void relay(response.body.getReader(), controller);
    return new Response(new ReadableStream({ type: 'bytes', start }), response);
  };

  const changed = new Set();
  const probe = document.createElement('div');
  const afterLayout = new ResizeObserver(() => {
    afterLayout.disconnect();
    for (const node of changed) frames.push([performance.now(), node.nodeValue]);
    changed.clear();
  });
  new MutationObserver((records) => {
    if (changed.size === 0) afterLayout.observe(probe);
    for (const { target } of records) changed.add(target);
  }).observe(document, { subtree: true, childList: true, characterData: true });

  const decoder = new TextDecoder();
  let pending = '';
  setInterval(() => {
    for (const [, bytes] of reads.splice(0)) {
      const events = (pending + decoder.decode(bytes, { stream: true })).split('\n\n');
      pending = events.pop();
      for (const event of events) if (event.startsWith('data: {')) JSON.parse(event.slice(6));
    }
  }, 250);
}
