import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..');
export const dist = join(root, 'dist');
export const site = join(root, 'build', 'site');
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'streamgauge');
