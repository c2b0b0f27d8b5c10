// Runs the tests that need a real model.
import { requireChromium } from './browsers.js';
import { run } from './shell.js';

requireChromium();
run('node', ['scripts/build.js', '--no-types']);
run('node', ['--test', '--test-reporter=spec', 'tests/real/chat-page.test.js']);
