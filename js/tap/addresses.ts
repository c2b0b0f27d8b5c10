// The addresses that the page has had, whose paths no report may hold.
import { REMEMBERED_ADDRESSES } from '../common/limits.js';

export const pageAddresses = new Set<string>();

export function noteAddress(): void {
  if (!globalThis.document) return;
  pageAddresses.add(location.origin + location.pathname + location.hash);
  const [oldest] = pageAddresses;
  if (pageAddresses.size > REMEMBERED_ADDRESSES) pageAddresses.delete(oldest as string);
}
