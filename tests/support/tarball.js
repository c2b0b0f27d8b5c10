import { join } from 'node:path';
import { root } from '../../scripts/paths.js';
import { run, temporaryFolder } from './programs.js';

/** Packs the package with `dist/` as it stands. */
export async function pack() {
  const folder = temporaryFolder();
  const { stdout } = await run(root, [
    'npm',
    'pack',
    '--json',
    '--ignore-scripts',
    '--pack-destination',
    folder,
  ]);
  const [{ filename, files }] = Object.values(JSON.parse(stdout));
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) };
}
