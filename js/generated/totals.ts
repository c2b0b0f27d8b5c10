// This file was generated from src/report/totals.rs. Do not edit it.
export const CACHE_APART: readonly unknown[] = ["anthropic","bedrock"];
export const REASONING_APART: readonly unknown[] = ["gemini","gemini-interactions","gemini-live","google-adk","a2a"];
export const UNWATCHED: readonly unknown[] = ["hidden","away","overflow","engine-late","no-page"];
