// An endpoint's address, model and key. The key lives in its field alone, and never outlasts its origin.
import { formatAddress } from 'streamgauge/views';
import { readAddress } from '../input/address.js';
import { InputError, messageOf } from '../input/error.js';
import { h, hint } from './dom.js';
import { labelled } from './fields.js';

const KEY_PROMISE = 'The key stays in memory and goes only to this address.';
const LEFT_OUT = 'A link leaves out any part of an address that may be a key. Type that part in place of *.';

export interface Connection {
  url: URL;
  model: string;
  key: string;
}

export interface ConnectionFields {
  element: HTMLElement;
  /** What is typed, or undefined with the field at fault marked. */
  read(needsModel?: boolean): Connection | undefined;
  suggest(address: string): void;
  write(params: URLSearchParams, prefix?: string): void;
  /** Checks and takes a link's address and model. Nothing changes until the result is called. */
  take(params: URLSearchParams, prefix?: string): () => void;
}

export function connectionFields(onChange: () => void): ConnectionFields {
  const plain = { type: 'text', autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };
  const addressInput = h('input', { ...plain, inputmode: 'url', placeholder: 'http://localhost:8080/v1' });
  const modelInput = h('input', { ...plain, onchange: onChange });
  const keyInput = h('input', {
    ...plain,
    type: 'password',
    placeholder: 'if it needs one',
    onchange: onChange,
  });
  const address = labelled('Address', addressInput);
  const model = labelled('Model', modelInput);
  const key = labelled('Key', keyInput);
  const keyNote = hint(KEY_PROMISE);
  keyNote.ariaLive = 'polite';
  /** The origin that the key was typed for. A key typed first belongs to the address typed next. */
  let keyOrigin: string | undefined;

  const typedKey = (): string => keyInput.value.trim().replace(/^Bearer\s+/i, '');
  function typedUrl(): URL | undefined {
    try {
      return readAddress(addressInput.value);
    } catch {
      return undefined;
    }
  }
  function dropKeyUnlessFor(origin: string | undefined): void {
    if (keyInput.value === '' || (origin !== undefined && origin === keyOrigin)) return;
    keyInput.value = '';
    keyNote.textContent = 'The key was cleared, because it was typed for another address.';
  }
  function checkAddress(): URL | undefined {
    try {
      const url = readAddress(addressInput.value);
      if (url.pathname.includes('*')) throw new InputError(LEFT_OUT);
      address.complain('');
      keyOrigin ??= url.origin;
      dropKeyUnlessFor(url.origin);
      return url;
    } catch (error) {
      address.complain(messageOf(error));
      return undefined;
    }
  }
  addressInput.addEventListener('change', () => checkAddress() && onChange());
  keyInput.addEventListener('input', () => {
    keyOrigin = typedUrl()?.origin;
    keyNote.textContent = KEY_PROMISE;
    key.complain('');
  });

  return {
    element: h(
      'div',
      { class: 'stack' },
      address.element,
      h('div', { class: 'fields wide' }, model.element, key.element),
      keyNote,
    ),
    read(needsModel = false) {
      const url = checkAddress();
      const secret = typedKey();
      const sendable = /^[ -~]*$/.test(secret);
      key.complain(sendable ? '' : 'Key holds a character that a header cannot carry. Paste it again.');
      const name = modelInput.value.trim();
      const named = name !== '' || !needsModel;
      model.complain(named ? '' : 'Model is needed for this kind of endpoint.');
      return url && sendable && named ? { url, model: name, key: secret } : undefined;
    },
    suggest(example) {
      addressInput.placeholder = example;
    },
    write(params, prefix = '') {
      const [url, model, key] = [typedUrl(), modelInput.value.trim(), typedKey()];
      if (url) params.set(`${prefix}url`, formatAddress(url, { model, key }));
      if (model && model !== key) params.set(`${prefix}model`, model);
    },
    take(params, prefix = '') {
      const [text, model] = [params.get(`${prefix}url`), params.get(`${prefix}model`)];
      params.delete(`${prefix}url`);
      params.delete(`${prefix}model`);
      const url = text === null ? undefined : readAddress(text, `Address (${prefix}url)`);
      return () => {
        addressInput.value = url?.href ?? '';
        modelInput.value = model ?? '';
        address.complain(url?.pathname.includes('*') ? LEFT_OUT : '');
        dropKeyUnlessFor(url?.origin);
      };
    },
  };
}
