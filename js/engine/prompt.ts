/** A request's body as text, where that takes nothing from the request. A stream is never read. */
export async function bodyText(body: unknown): Promise<string | undefined> {
  const value: unknown = await body;
  if (typeof value === 'string') return value;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return new TextDecoder().decode(value);
  if (value instanceof Blob && /json/.test(value.type)) return value.text();
}
