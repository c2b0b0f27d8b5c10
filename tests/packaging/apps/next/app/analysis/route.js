import { measureOnServer } from '../../server.js';

export async function POST(request) {
  return Response.json(await measureOnServer(await request.text()));
}
