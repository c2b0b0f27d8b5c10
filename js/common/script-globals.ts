// What the classic script adds to a page. These are the types of `streamgauge/streamgauge.js`.
import type * as Library from '../index.js';
import type { Debugging } from './debugging.js';

declare global {
  var streamgauge: typeof Library &
    Partial<Debugging> & {
      /** Stops the tag's measuring, and drops the reports that its beacon has yet to send. */
      stop(): void;
    };

  interface WindowEventMap {
    'streamgauge:report': CustomEvent<Library.Report>;
  }
}
