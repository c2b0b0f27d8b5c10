// Turns what a page can see into values that can be compared.

export const decode = (bytes) => new TextDecoder().decode(bytes);

export const describeError = (error) =>
  error instanceof Error ? `${error.constructor.name} ${error.name}: ${error.message}` : String(error);

/** What a call gives, throws or rejects with. */
export async function attempt(work) {
  let result;
  try {
    result = typeof work === 'function' ? work() : work;
  } catch (error) {
    return { threw: describeError(error) };
  }
  return Promise.resolve(result).then(
    (value) => ({ value }),
    (error) => ({ rejected: describeError(error) }),
  );
}

export async function readAll(reader) {
  const chunks = [];
  for (let read; !(read = await reader.read()).done;) chunks.push(read.value);
  return { text: await new Blob(chunks).text(), kinds: [...new Set(chunks.map((c) => c.constructor.name))] };
}

export function describeResponse(response) {
  const { type, status, statusText, ok, redirected, bodyUsed, body } = response;
  const inherited = [];
  for (const key in response) inherited.push(key);
  let isMutable = true;
  try {
    response.headers.delete('x-absent');
  } catch {
    isMutable = false;
  }
  return {
    ...{ type, status, statusText, ok, redirected, bodyUsed, isMutable },
    url: response.url.replace(/case\/[^/]*|\?.*/g, ''),
    headers: [...response.headers],
    body: body && { locked: body.locked, isStream: body instanceof ReadableStream },
    isStable: response.headers === response.headers && body === response.body,
    isResponse: response instanceof Response && response.constructor === Response,
    tag: String(response),
    keys: [Object.getOwnPropertyNames(response), inherited.sort(), JSON.stringify(response)],
  };
}
