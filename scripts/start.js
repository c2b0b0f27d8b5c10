// Sets up, builds, and runs `streamgauge demo`. PORT chooses the port.
import { run } from './shell.js';

run('node', ['scripts/build.js']);
const port = process.env.PORT?.trim();
// In this process, so that a signal which ends it also ends the server.
process.argv.splice(2, Infinity, 'demo', ...(port ? ['--port', port] : []));
await import('../dist/cli.js');
