// Starts `hemline serve` and works its page in Chromium as a user does. The tests, the founding
// problems and the benchmark all drive the window through this.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { chromiumPath, CLI } from '../environment.js';

/** @import { Browser, Locator, Page } from 'playwright-core' */

const HOME = '.hemline';

export function launchBrowser() {
  return chromium.launch({
    executablePath: chromiumPath(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
  });
}

/**
 * @param {string} folder to work in, and to remember recent files in
 * @param {string[]} args
 */
export async function startServer(folder, args = []) {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', '--no-open', ...args], {
    cwd: folder,
    env: { ...process.env, HEMLINE_HOME: path.join(folder, HOME) },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const exited = once(child, 'exit');
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  if (typeof address !== 'string') throw new Error(`hemline serve did not start\n${errors}`);
  return {
    address,
    pid: Number(child.pid),
    /** @returns {Promise<number | null>} its exit code */
    async stop() {
      child.kill();
      return (await exited)[0];
    },
  };
}

/**
 * A server that has forgotten any work that was done in `folder`.
 * @param {string} folder
 */
export function startNewServer(folder) {
  rmSync(path.join(folder, HOME), { recursive: true, force: true });
  return startServer(folder);
}

export class Window {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    /** What the page threw or logged as an error, its policy's refusals included. @type {string[]} */
    this.errors = [];
    page.setDefaultTimeout(30_000);
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /**
   * @param {Browser} browser
   * @param {import('playwright-core').BrowserContextOptions} [options]
   */
  static async create(browser, options) {
    return new Window(
      await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options }),
    );
  }

  /**
   * Drops files and folders from the disk, by the browser's own drag events.
   * @param {string[]} files
   */
  async drop(...files) {
    await this.page.getByRole('heading', { name: 'Hemline' }).waitFor();
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop']))
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
    await session.detach();
  }

  /** Waits until the figures are those of the current settings. */
  async settled() {
    await this.page.locator('.comparison[aria-busy=false]').waitFor();
    await this.page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** @param {string | RegExp} name */
  slider(name) {
    return this.page.getByRole('slider', { name, exact: true });
  }

  /** @param {string} name */
  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** @param {string} name */
  async choose(name) {
    await this.page.getByRole('radio', { name, exact: true }).check();
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  async type(name, text) {
    await this.field(name).fill(text);
    await this.field(name).press('Enter');
  }

  /** @param {Locator} slider */
  async valueOf(slider) {
    return Number(await slider.getAttribute('aria-valuenow'));
  }

  /**
   * Drags a line with the mouse until it reads `target`, slowing down as a hand does.
   * @param {Locator} slider
   * @param {number} target
   */
  async drag(slider, target) {
    const { mouse } = this.page;
    const box = await slider.boundingBox();
    if (!box) throw new Error('The line is not on the screen');
    const vertical = (await slider.getAttribute('aria-orientation')) === 'vertical';
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await mouse.move(x, y);
    await mouse.down();
    for (let offset = 0, stride = 64, before = 0, moves = 0; ; moves++) {
      const direction = Math.sign(target - (await this.valueOf(slider)));
      if (direction === 0) break;
      if (moves > 100) throw new Error(`The line does not reach ${target}`);
      if (direction === -before) stride /= 2;
      offset += (before = direction) * stride;
      await mouse.move(vertical ? x : x + offset, vertical ? y - offset : y);
    }
    await mouse.up();
  }

  /** The comparison, by strategy and then by the name of the figure. */
  async figures() {
    await this.settled();
    const lines = await this.page.locator('.comparison tbody tr').allInnerTexts();
    const rows = lines.map((line) => line.split('\t'));
    return Object.fromEntries(
      ['pad', 'bucket', 'pack', 'ragged'].map((strategy, at) => [
        strategy,
        Object.fromEntries(rows.map((cells) => [cells[0], cells[at + 1]])),
      ]),
    );
  }

  /** @returns {Promise<string>} the folder, as the result shows it */
  async convert() {
    await this.settled();
    await this.button(/^Convert/).click();
    return this.page.getByRole('group', { name: 'folder', exact: true }).innerText();
  }
}
