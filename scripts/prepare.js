// npm runs `prepare` when it installs this package from git, which is the only chance to build it there.
// It also runs it after `npm ci` in a clone and after `prepack`, where a build would be a second one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dist } from './paths.js';

// npm names the package's source only when it fetches or packs it.
const isWantedAsPackage = 'npm_package_resolved' in process.env;
if (isWantedAsPackage && !existsSync(join(dist, 'types'))) await import('./build.js');
