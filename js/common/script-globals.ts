// What the classic script adds to a page. These are the types of `streamgauge/streamgauge.js`.
import type * as Library from '../index.js';

declare global {
  var streamgauge: typeof Library;

  interface WindowEventMap {
    'streamgauge:report': CustomEvent<Library.Report>;
  }
}
