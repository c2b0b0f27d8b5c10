import { InputError } from './error.js';

const LOCAL = /^(localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])(:\d+)?([/?]|$)/i;

/** An endpoint's address as typed. Without a scheme it is HTTP for this machine or an IP address, else HTTPS. */
export function readAddress(text: string, label = 'Address'): URL {
  const typed = text.trim();
  if (typed === '') throw new InputError(`${label} is needed.`);
  const full = typed.includes('://') ? typed : `${LOCAL.test(typed) ? 'http' : 'https'}://${typed}`;
  const url = !/\s/.test(full) && URL.canParse(full) ? new URL(full) : undefined;
  // The message does not quote the text, which may be a key pasted into the wrong field.
  if (!url || !/^https?:$/.test(url.protocol) || !(full === typed || /[.:]|^localhost$/.test(url.host))) {
    throw new InputError(`${label} must be an http or https URL, such as http://localhost:8080/v1.`);
  }
  if (url.username || url.password) {
    throw new InputError(`${label} cannot hold a user name or password. Put the secret under Key.`);
  }
  return url;
}
