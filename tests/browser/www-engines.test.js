import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { inEachBrowser } from '../support/browsers/index.js';
import { fixture, useSite } from '../support/www.js';

const site = useSite();
const links = JSON.parse(readFileSync(fixture('links-v1.json')));

inEachBrowser(
  'the demo page',
  (browser) => {
    async function shows(pattern) {
      const read = () =>
        browser.evaluate(() => document.querySelector('main').innerText.replace(/\s+/g, ' '));
      const deadline = performance.now() + 30_000;
      while (!pattern.test(await read()) && performance.now() < deadline) await sleep(50);
      assert.match(await read(), pattern);
    }
    const follow = (link) => browser.evaluate((hash) => (location.hash = hash), link);

    it('opens each view from its link, measures a scenario and runs a benchmark', async () => {
      await browser.open(site.url);
      await shows(/Feel a speed.*Pause/);
      for (const { link, shows: pattern } of links) {
        await follow(link);
        await shows(new RegExp(pattern));
      }
      await follow('#measure?scenario=smooth&v=1');
      await shows(/Measure a chat/);
      await browser.click('.scenarios button:nth-child(4)');
      await shows(/Regular exercise.*First visible text [\d.]+ s .*Rate [\d.]+ tok\/s/);

      await follow('#benchmark?runs=2&warmup=0&levels=1+2&output=30&a.rate=100&v=1');
      await shows(/Benchmark endpoints/);
      await browser.evaluate(() => document.querySelector('.run button').click());
      await shows(/Done, with 4 requests measured.*As the load rises/);
    });
  },
  ['firefox', 'webkit'],
);
