// The same few calls for Chromium, Firefox and WebKit.
import { after, before, describe } from 'node:test';
import { locate } from '../../../scripts/browsers.js';

const ALL = ['chromium', 'firefox', 'webkit'];

/** `BROWSERS=firefox,webkit` narrows a run. */
const chosen = process.env.BROWSERS?.split(',') ?? ALL;
const unknown = chosen.find((name) => !ALL.includes(name));
if (unknown !== undefined) throw new Error(`BROWSERS names "${unknown}", which is none of ${ALL.join(', ')}`);

/** Values cross as JSON text, because each protocol has its own idea of `undefined`, and of an error. */
const callOf = (work, args) => `Promise.resolve()
  .then(() => (${work})(...JSON.parse(${JSON.stringify(JSON.stringify(args))})))
  .then((value) => JSON.stringify({ value }))
  .catch((error) => JSON.stringify({ error: error + '\\n' + (error?.stack ?? '') }))`;

/** A browser with one tab. */
export async function launch(name) {
  const driver = await (await import(`./${name}.js`)).start(locate(name));
  return {
    name,
    /** Loads a page, and resolves after its `load` event. */
    open: driver.open,
    /** A real click, with a trusted event. */
    click: driver.click,
    /** Runs a function in the page, and resolves with its result. Arguments and result are JSON. */
    async evaluate(work, ...args) {
      const { value, error } = JSON.parse(await driver.run(callOf(work, args)));
      if (error) throw new Error(`in ${name}: ${error}`);
      return value;
    },
    close: driver.close,
  };
}

/**
 * Declares a suite once for each browser, and skips it where that one is not installed. `browser.name` is
 * there at once; the calls work inside tests and hooks.
 */
export function inEachBrowser(title, declare, names = ALL) {
  for (const name of names.filter((name) => chosen.includes(name))) {
    describe(`${title}, in ${name}`, { skip: !locate(name) && `${name} is not installed` }, () => {
      const browser = { name };
      before(async () => void Object.assign(browser, await launch(name)));
      after(() => browser.close?.());
      declare(browser);
    });
  }
}
