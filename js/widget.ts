// Importing this defines `<streamgauge-widget>`. Nothing is measured until one is in the page.
import { StreamgaugeWidget } from './widget/element.js';

export type { StreamgaugeWidget };

declare global {
  interface HTMLElementTagNameMap {
    'streamgauge-widget': StreamgaugeWidget;
  }
}

// A server has no registry, and a page may load this file twice under two URLs.
if (globalThis.customElements && !customElements.get('streamgauge-widget')) {
  customElements.define('streamgauge-widget', StreamgaugeWidget);
}
