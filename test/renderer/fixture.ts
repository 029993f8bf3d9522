import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'devalue';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import type { Manifest } from '../../app/index.js';
import { folderOf } from '../support/files.js';
import { launchBrowser, startServer, Window } from './driver.js';

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

export async function newWindow(options?: BrowserContextOptions) {
  const window = await Window.create(await (launched ??= launchBrowser()), options);
  onTestFinished(async () => {
    await window.page.context().close();
    expect(window.errors).toEqual([]);
  });
  return window;
}

/** Lets a test stop a call's replies on their way to the page, to see a passing state at rest. */
async function interpose(page: Page) {
  let holding: { name: string; updates: number; queue: (() => void)[] } | undefined;
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    const names = new Map<number, string>();
    socket.onMessage((text) => {
      const { id, name } = parse(text as string);
      if (name) names.set(id, name);
      server.send(text);
    });
    server.onMessage((text) => {
      const reply = parse(text as string);
      if (!holding || names.get(reply.id) !== holding.name) socket.send(text);
      else if ('update' in reply && holding.updates-- > 0) socket.send(text);
      else holding.queue.push(() => socket.send(text));
    });
  });
  return (name: string, updates = 0) => {
    const { queue } = (holding = { name, updates, queue: [] as (() => void)[] });
    return () => {
      holding = undefined;
      for (const send of queue) send();
    };
  };
}

/** A server in a new folder that holds `files`, and a page on it. */
export async function served(
  files: Record<string, string | Uint8Array> = {},
  {
    args = [],
    holds = false,
    ...options
  }: BrowserContextOptions & { args?: string[]; holds?: boolean } = {},
) {
  const folder = folderOf(files);
  const server = await startServer(folder, args);
  onTestFinished(async () => {
    await server.stop();
  });
  const window = await newWindow(options);
  const hold = holds ? await interpose(window.page) : undefined;
  await window.page.goto(server.address);
  return { window, page: window.page, server, folder, hold: hold! };
}

export function lines(count: number, row: (index: number) => unknown): string {
  return Array.from({ length: count }, (_, index) => `${JSON.stringify(row(index))}\n`).join('');
}

export function ids(length: number, from = 1): number[] {
  return Array.from({ length }, (_, index) => from + index);
}

/** 400 rows of tagged ids, whose lengths run from 1 to 100. */
export const TAGGED = lines(400, (row) => {
  const length = 1 + Math.floor(((row * 37) % 400) ** 2 / 1600);
  return { ids: ids(length, row + 1), tags: ids(length).map((id) => id % 5), label: row % 3 };
});

export function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(path.join(folder, 'manifest.json'), 'utf8'));
}

/** What is in the server's folder, beside its own memory. */
export function entriesOf(folder: string): string[] {
  return readdirSync(folder).filter((name) => name !== '.hemline');
}

/** The YAML and the command behind Export. */
export async function exported({ page }: Window) {
  await page.getByRole('button', { name: 'Export' }).click();
  const text = (name: string) => page.getByRole('group', { name, exact: true }).innerText();
  const texts = { yaml: await text('pipeline'), command: await text('command') };
  await page.keyboard.press('Escape');
  return texts;
}

/** A length at which TAGGED takes many seconds to write, so that a test can act meanwhile. */
export const LONG_JOB = '4000000';

/** The browser logs each attempt to connect as an error, for as long as the page is open. */
export async function closeAfterOutage({ page, errors }: Window) {
  await page.close();
  expect(errors.splice(0).filter((error) => !error.includes('WebSocket'))).toEqual([]);
}
