// `examples.js JOB SOURCE` does one job of the manual in the window, and prints the folder.
import path from 'node:path';
import { launchBrowser, startServer, Window } from './driver.js';

/** @type {Record<string, (window: Window) => Promise<void>>} */
const JOBS = {
  async tagged(window) {
    await window.button(/^words/).click();
    await window.field('Transform').selectOption('tokenize');
    await window.page.keyboard.type('google-bert/bert-base-uncased\n');
    await window.page.getByText('keeps its tag').waitFor();
    await window.choose('Bucket');
    await window.type('Buckets', '3');
  },
  async speech(window) {
    await window.button('Make normalized log-mel frames').click();
    await window.button('Make ids of them').click();
    await window.page.getByText('the ids 0 to 3').waitFor();
    await window.choose('Bucket');
    await window.type('Buckets', '3');
  },
  async packed(window) {
    await window.button('Strip the padding').click();
    await window.button('Leave out "input_mask"').click();
    await window.choose('Pack');
    await window.settled();
    await window.type('Length', '128');
  },
};

const [name = '', source = ''] = process.argv.slice(2);
const job = JOBS[name];
if (!job) throw new Error(`There is no job ${name}`);
const [server, browser] = await Promise.all([startServer(path.dirname(source)), launchBrowser()]);
try {
  const window = await Window.create(browser);
  await window.page.goto(server.address);
  await window.drop(source);
  await window.settled();
  await job(window);
  await window.page.getByText('Splits', { exact: true }).click();
  await window.button('Hold out a share').click();
  await window.settled();
  if (process.env.HEMLINE_SCREENSHOTS)
    await window.page.screenshot({
      path: path.join(process.env.HEMLINE_SCREENSHOTS, `${name}.png`),
    });
  console.log(await window.convert());
  if (window.errors.length > 0) throw new Error(window.errors.join('\n'));
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
