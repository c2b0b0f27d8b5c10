// The addresses that the page has had, whose paths no report may hold.
import { REMEMBERED_ADDRESSES } from '../common/limits.js';
import { withoutQuery } from '../common/link.js';

export const pageAddresses = new Set<string>();

export function noteAddress(): void {
  if (!globalThis.document) return;
  pageAddresses.add(withoutQuery(location.href));
  const [oldest] = pageAddresses;
  if (pageAddresses.size > REMEMBERED_ADDRESSES) pageAddresses.delete(oldest as string);
}
