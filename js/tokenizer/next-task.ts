/** Lets everything else that is waiting run. Not a timer, which a hidden tab slows to one a second or less. */
export function nextTask(): Promise<void> {
  return new Promise((resume) => {
    // Node's ports deliver many messages in a row without a turn for timers or I/O.
    const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => void };
    if (setImmediate) return setImmediate(resume);
    if (typeof MessageChannel === 'undefined') return void setTimeout(resume);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(0);
  });
}
