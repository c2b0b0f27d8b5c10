import { Gauge } from './gauge.jsx';

// Rendered for each request, so the running server imports the library too.
export const dynamic = 'force-dynamic';

export default function Page() {
  return <Gauge />;
}
