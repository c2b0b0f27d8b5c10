/** `streamgauge collect` marks the page that it serves. */
export const isServedByCollector = 'collector' in document.documentElement.dataset;

/** The names of the recordings that the demo server replays. A static host has none. */
export async function listRecordings(): Promise<string[]> {
  try {
    const listed = (await (await fetch('demo/recordings.json')).json()) as { name: string }[];
    return listed.map(({ name }) => name);
  } catch {
    return [];
  }
}

export function recordingUrl(name: string): string {
  return new URL(`demo/${name}/v1/chat/completions`, location.href).href;
}
