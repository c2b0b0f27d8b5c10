// Runs the tests that need a real model.
import { installTestPrograms } from './browsers.js';
import { fail, run } from './shell.js';

for (const { program, hint } of installTestPrograms(['chromium']))
  fail(`the test needs ${program}: ${hint}.`);
run('node', ['scripts/build.js', '--no-types']);
run('node', ['--test', '--test-reporter=spec', 'tests/real/chat-page.test.js']);
