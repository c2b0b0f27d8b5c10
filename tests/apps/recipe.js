// Adds the tag to an app with the very lines that the manual gives for it.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist } from '../../scripts/paths.js';
import { readPage } from '../support/doc-checks.js';

const MANUAL = readPage('docs/install.md');
const PLACE = '# The lines from docs/install.md go here.';

/** Writes `app.py` and the app's settings into `home`. Returns the manual's command, if it gives one. */
export function followRecipe({ name, settingsFile }, home) {
  const section = MANUAL.text.split(/^#{2,} /m).find((text) => text.toLowerCase().startsWith(`${name}\n`));
  assert.ok(section, `${MANUAL.name} has no section on ${name}`);
  const { blocks } = readPage(MANUAL.name, section);
  const code = Object.fromEntries(blocks.map((block) => [block.language, block.code]));

  const [, folder] = /Copy `dist\/` to `(.+?)`/.exec(section);
  cpSync(dist, join(home, folder), { recursive: true });
  const source = readFileSync(join(home, `with_${name}.py`), 'utf8');
  writeFileSync(join(home, 'app.py'), source.replace(PLACE, code.python));
  // The file ends with the table that the manual's block opens.
  if (code.toml) appendFileSync(join(home, settingsFile), code.toml.replace(/^\[.*\n/, ''));
  return code.sh;
}
