// `solve.js SOURCE [FLAG VALUE]...` does in the window what those flags do, and prints the folder.
// All that it types is a length.
import path from 'node:path';
import { launchBrowser, startNewServer, Window } from './driver.js';

/** @type {Record<string, (window: Window, value: string) => Promise<void>>} */
const GESTURES = {
  '--length': (window, value) =>
    window.type(value.includes('x') ? 'Length, axis 0' : 'Length', value.replace(/.*=/, '')),
  '--strategy': (window, value) =>
    window.choose(value.replace(/./, (first) => first.toUpperCase())),
  '--pad-side': (window, value) => window.choose(value === 'left' ? 'Left' : 'Right'),
  async '--widths'(window, value) {
    const edges = value.split(',').map(Number);
    const last = edges.pop();
    while ((await window.page.getByRole('slider').count()) > edges.length + 1)
      await window.button('Fewer buckets').click();
    for (const [at, edge] of edges.entries())
      await window.drag(window.slider(`Bucket edge ${at + 1}`), edge);
    await window.type('Length', String(last));
  },
};

const [source = '', ...flags] = process.argv.slice(2);
const [server, browser] = await Promise.all([
  startNewServer(path.dirname(source)),
  launchBrowser(),
]);
try {
  const window = await Window.create(browser);
  await window.page.goto(server.address);
  await window.drop(source);
  while (flags.length > 0) {
    const [flag = '', value = ''] = flags.splice(0, 2);
    const gesture = GESTURES[flag];
    if (!gesture) throw new Error(`There is no gesture for ${flag}`);
    await window.settled();
    await gesture(window, value);
  }
  console.log(await window.convert());
  if (window.errors.length > 0) throw new Error(window.errors.join('\n'));
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
