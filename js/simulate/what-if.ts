import * as wasm from '../../build/wasm/sim.js';
import type { Trace } from '../generated/report.js';
import { loadCore } from './core.js';
import { readChoice } from './fields.js';
import { readTrace } from './sources.js';

const CHANGES = ['ideal', 'half-ttft', 'double-rate', 'no-buffering'] as const;
/** `ideal` keeps the first and the last output, and has a constant rate between them. */
export type WhatIf = (typeof CHANGES)[number];

/** The trace as it would have been, had one thing been better. */
export async function whatIf(
  trace: Trace,
  change: WhatIf,
  options: { assetsUrl?: string } = {},
): Promise<Trace> {
  const [measured, chosen] = [readTrace(trace), readChoice(change, 'change', CHANGES)];
  await loadCore(options.assetsUrl);
  return wasm.whatIf(measured, chosen) as Trace;
}
