import { chromium } from 'playwright-core';
import { locate } from '../../scripts/browsers.js';

/** A headless Chromium under Playwright. */
export function launchChromium(options = {}) {
  return chromium.launch({ executablePath: locate('chromium'), ...options });
}
