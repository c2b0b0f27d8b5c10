// Chooses what to keep of all that the tap notes, and adds what the screen does. It is loaded when the page is idle.
import type { Observer, Recording, Tap, TapEntry } from './common/link.js';
import { quietly } from './common/zone.js';
import { Actions } from './recorder/actions.js';
import { Channels } from './recorder/channels.js';
import { Log } from './recorder/log.js';
import { mustRelay } from './recorder/responses.js';

/** Our views and `data-debug` say why a Send gave no report, so they need the engine before any evidence. */
const explainsEverySend = ({ options }: Observer): boolean => options.widget ?? options.debug !== undefined;

export function startRecording(tap: Tap): Recording {
  const log = new Log(tap);
  const actions = new Actions(tap, log);
  const channels = new Channels(tap, log, actions);

  function take(entry: TapEntry): void {
    if (entry.length === 3) return channels.take(...entry);
    const [at, fact] = entry;
    if (fact === 'declared') actions.declare(at);
    else if (fact === 'stopped') log.rest();
    else if (fact !== 'observed') actions.take(fact.event, fact.path);
    else if ([...tap.observers].some(explainsEverySend)) log.loadEngine();
  }

  return {
    take: (entry) => quietly(() => take(entry)),
    wants: (channel) => channels.wants(channel),
    mustRelay: (response, channel) => mustRelay(response, channel, channels, log.questions),
    elementOf: (id) => log.engine?.elementOf(id),
  };
}
