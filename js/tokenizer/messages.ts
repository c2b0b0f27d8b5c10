import type { Text } from './counter.js';

/** The compiled module comes first. The Worker answers every request, in order. */
export type WorkerRequest = WebAssembly.Module | Text[];

/** `unusable`: the Worker could not take the module. */
export type WorkerReply = { ends: Uint32Array<ArrayBuffer>[] } | { error: string } | 'unusable';
