// Chooses what to keep of all that the tap notes, and adds what the screen does. It is loaded when the page is idle.
import type { Recording, Tap } from './common/link.js';
import { Actions } from './recorder/actions.js';
import { Channels } from './recorder/channels.js';
import { Log } from './recorder/log.js';
import { mustRelay } from './recorder/responses.js';

export function startRecording(tap: Tap): Recording {
  const log = new Log(tap);
  const actions = new Actions(tap, log);
  const channels = new Channels(tap, log, actions);
  return {
    take(entry) {
      if (entry.length === 3) return channels.take(...entry);
      const [at, fact] = entry;
      if (fact === 'declared') actions.declare(at);
      else if (fact === 'stopped') log.rest();
      else if (fact !== 'observed') actions.take(fact.event, fact.path);
      else if ([...tap.observers].some(({ options }) => options.widget)) log.wake();
    },
    wants: (channel) => channels.wants(channel),
    mustRelay: (response, channel) => mustRelay(response, channel, channels),
    elementOf: (id) => log.engine?.elementOf(id),
  };
}
