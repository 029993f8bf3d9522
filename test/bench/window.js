// The window on ten copies of tokens.jsonl. The times are taken inside the page, from the user's
// event to the end of the frame that shows its effect.
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { launchBrowser, startNewServer, Window } from '../renderer/driver.js';

const COPIES = 10;
const FIRST_HISTOGRAM_MS = 1000;
const CARDS_MS = 1000;
const REDRAW_MS = 50;
const MOVES = 100;

/** Leaves in `waited` the time from the last click or drop to the first frame with bars in it. */
const WATCH_OPENING = `{
  let start;
  for (const type of ['click', 'drop']) addEventListener(type, (event) => (start = event.timeStamp), true);
  const until = (selector) => new Promise(function look(resolve) {
    requestAnimationFrame(() => document.querySelector(selector)
      ? setTimeout(() => resolve(performance.now() - start))
      : look(resolve));
  });
  window.waited = { bars: until('rect.padding'), cards: until('.suggestion'), plans: until('.comparison[aria-busy=false]') };
}`;

/** Adds to `redraws` the time of each move after which the line and the figures are both new. */
const WATCH_DRAG = `{
  window.redraws = [];
  const shown = () => [...document.querySelectorAll('.lines, .comparison[aria-busy=false]')].map((part) => part.textContent);
  window.watch?.abort();
  window.watch = new AbortController();
  addEventListener('pointermove', ({ timeStamp, buttons }) => {
    const before = shown();
    if (buttons) requestAnimationFrame(() => {
      const now = shown();
      if (now.length === 2 && now.every((text, at) => text !== before[at]))
        setTimeout(() => redraws.push(performance.now() - timeStamp));
    });
  }, { capture: true, signal: watch.signal });
}`;

/**
 * @param {Window} window
 * @param {import('playwright-core').Locator} slider
 * @returns {Promise<number>} the time that 95 in 100 moves stay within
 */
async function timeDrag({ page }, slider) {
  const box = await slider.boundingBox();
  if (!box) throw new Error('The line is not on the screen');
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.evaluate(WATCH_DRAG);
  await page.mouse.move(x, y);
  await page.mouse.down();
  for (let move = 1; move <= MOVES; move++) {
    await page.mouse.move(x - 3 * Math.abs((move % 20) - 10), y);
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done, 10)))');
  }
  await page.mouse.up();
  /** @type {number[]} */
  const times = await page.evaluate('redraws');
  if (times.length < MOVES * 0.8) throw new Error(`Only ${times.length} moves were redrawn`);
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)] ?? NaN;
}

/**
 * @param {string} inputs the folder of the workloads
 * @returns {Promise<boolean>} whether every target was met
 */
export async function benchWindow(inputs) {
  const name = 'tokens-x10.jsonl';
  const source = path.join(inputs, name);
  const bytes = readFileSync(path.join(inputs, 'tokens.jsonl'));
  for (let copy = 0; copy < COPIES; copy++) appendFileSync(source, bytes);

  let met = true;
  /** @type {(step: string, ms: number, target?: number) => void} */
  const report = (step, ms, target) => {
    if (target && !(ms <= target)) met = false;
    const verdict = target
      ? `${target} | ${(ms / target).toFixed(2)}${ms <= target ? '' : ' MISSED'}`
      : ' | ';
    console.log(`| ${step} | ${ms.toFixed(0)} | ${verdict} |`);
  };
  console.log(`\nThe window, on ${((bytes.length * COPIES) / 1e6).toFixed(0)} MB\n`);
  console.log('| Step | ms | Target ms | Ratio |\n|---|--:|--:|--:|');
  const [server, browser] = await Promise.all([startNewServer(inputs), launchBrowser()]);
  try {
    const window = await Window.create(browser);
    const { page } = window;
    const entry = page.getByRole('dialog').getByRole('button', { name });
    for (const way of ['Dropped', 'Opened']) {
      // A page that is loaded again goes on with the data that was open.
      if (way === 'Opened') await window.button('Recent files and examples').click();
      await page.goto(server.address);
      await page.evaluate(WATCH_OPENING);
      await window.button('Open').click();
      await entry.waitFor();
      // As long as a quick user takes to find a file.
      await page.waitForTimeout(1000);
      if (way === 'Opened') await entry.click();
      else await page.keyboard.press('Escape').then(() => window.drop(source));
      report(`${way}: first histogram`, await page.evaluate('waited.bars'), FIRST_HISTOGRAM_MS);
      // A dropped file gets its suggestions only after its upload, so that time has no target.
      report(
        `${way}: from there to the suggestions`,
        await page.evaluate('(async () => (await waited.cards) - (await waited.bars))()'),
        way === 'Opened' ? CARDS_MS : undefined,
      );
      report(`${way}: every row read and planned`, await page.evaluate('waited.plans'));
    }
    const line = window.slider(/^Length/);
    await window.type('Length', '256');
    report('Drag of the length, under pad', await timeDrag(window, line), REDRAW_MS);
    await window.choose('Bucket');
    report('Drag of the length, with optimal buckets', await timeDrag(window, line), REDRAW_MS);
    report(
      'Drag of a bucket edge',
      await timeDrag(window, window.slider('Bucket edge 7')),
      REDRAW_MS,
    );
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
  return met;
}
