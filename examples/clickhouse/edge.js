// Passes beacons on to ClickHouse with the sender's country, and keeps the database's password out of the page.
// It is a standard fetch handler, as Cloudflare Workers, Deno and Bun take.

/** The most that a browser sends in one beacon. */
const BEACON_BYTES = 64 * 1024;

export default {
  async fetch(request, { CLICKHOUSE_URL, CLICKHOUSE_USER, CLICKHOUSE_PASSWORD }) {
    if (request.method !== 'POST') return new Response(null, { status: 405 });
    if (!(Number(request.headers.get('content-length') ?? NaN) <= BEACON_BYTES)) {
      return new Response('A beacon is at most 64 KiB, with a Content-Length.', { status: 413 });
    }

    // CloudFront's header is cloudfront-viewer-country, and Vercel's is x-vercel-ip-country.
    const country = request.headers.get('cf-ipcountry') ?? '';
    let rows;
    try {
      const lines = (await request.text()).split('\n').filter(Boolean);
      rows = lines.map((line) => JSON.stringify({ ...JSON.parse(line), country }));
    } catch {
      return new Response('A beacon is JSON Lines.', { status: 400 });
    }

    const url = new URL(CLICKHOUSE_URL);
    url.searchParams.set('query', 'INSERT INTO reports FORMAT JSONEachRow');
    // ClickHouse then gathers many small inserts into one part.
    url.searchParams.set('async_insert', '1');
    const stored = await fetch(url, {
      method: 'POST',
      headers: { 'x-clickhouse-user': CLICKHOUSE_USER, 'x-clickhouse-key': CLICKHOUSE_PASSWORD },
      body: rows.join('\n'),
    });
    return new Response(null, { status: stored.ok ? 204 : 502 });
  },
};
