import { measureOnServer } from './server.js';

console.log(JSON.stringify(await measureOnServer(process.argv[2])));
