import { readdirSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertFrom } from '../../../app/calls/convert-from.js';
import { withDataset } from '../../../app/driver/open.js';
import { HemlineError, verify, type JobOptions, type Settings } from '../../../app/index.js';
import type { OnePass } from '../../../app/write/one-pass.js';
import { arbitraryLayout, arbitraryRows } from '../../support/arbitrary.js';
import { newOutput, shardBytes } from '../../support/calls.js';
import { folderOf } from '../../support/files.js';

/** Each part is a file, and so a batch. */
function partsOf(...parts: unknown[][]): string {
  const text = (rows: unknown[]) =>
    rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');
  return folderOf(Object.fromEntries(parts.map((rows, at) => [`part-${at}.jsonl`, text(rows)])));
}

/** With `eager`, writing starts at the second batch. `path` tells how the job went. */
async function run(sources: string, settings: Settings, eager: boolean, options?: JobOptions) {
  const takers: (OnePass | undefined)[] = [];
  const read: typeof withDataset = (files, config, job, needs, use) => {
    const sink = eager ? (needs.sink as OnePass | undefined) : undefined;
    if (sink) sink.afterBytes = 0;
    takers.push(sink);
    return withDataset(files, config, job, { ...needs, sink }, use);
  };
  const output = newOutput();
  const all = { sources, output, engine: 'native', name: 'x', ...settings } as const;
  const result = await convertFrom(read, all, options).then(
    async (done) => {
      await verify(output, { againstSource: true });
      return { ...done, output: shardBytes(done) };
    },
    (error: unknown) => {
      expect(readdirSync(path.dirname(output))).toEqual([]);
      if (!(error instanceof HemlineError)) throw error;
      return error.message;
    },
  );
  const way = takers.length > 1 ? 'started over' : takers[0]?.started ? 'one pass' : 'two passes';
  return { result, way };
}

async function wayOf(sources: string, settings: Settings): Promise<string> {
  const [eager, plain] = [await run(sources, settings, true), await run(sources, settings, false)];
  expect(eager.result).toEqual(plain.result);
  return eager.way;
}

test('one pass gives the shards, the manifest and the errors of two', async () => {
  const ways: string[] = [];
  const widths = fc.constantFrom<Settings>(
    { strategy: 'pad', length: 4 },
    { strategy: 'pad', length: 7 },
    { strategy: 'ragged' },
    { strategy: 'bucket', widths: [2, 7], length: undefined, buckets: undefined },
  );
  await fc.assert(
    fc.asyncProperty(arbitraryRows, arbitraryLayout, widths, async (rows, layout, given) => {
      const cuts = [0, 0.6, 0.8, 1].map((share) => Math.ceil(share * rows.length));
      const parts = cuts.slice(1).map((end, at) => rows.slice(cuts[at], end));
      const settings = { ...layout, buckets: undefined, ...given };
      ways.push(await wayOf(partsOf(...parts.filter((part) => part.length > 0)), settings));
    }),
    { numRuns: 80 },
  );
  expect(ways.filter((way) => way === 'one pass').length).toBeGreaterThan(10);
});

const FIRST = [
  { ids: [1], tags: [1], label: 1 },
  { ids: [1, 2, 3], tags: [1, 2, 3], label: 2 },
];

test.each([
  ['like the first', { ids: [4, 5], tags: [4, 5], label: 3 }, {}, 'one pass'],
  [
    'cut',
    { ids: [1, 2, 3, 4, 5], tags: [1, 2, 3, 4, 5], label: 3 },
    { overflow: 'keep-end' },
    'one pass',
  ],
  ['unreadable and skipped', '{"ids": [', { badRows: 'skip' }, 'one pass'],
  ['unreadable', '{"ids": [', {}, 'one pass'],
  ['over int32', { ids: [2 ** 40], tags: [1], label: 3 }, {}, 'one pass'],
  [
    'over int32, for tensorflow',
    { ids: [2 ** 40], tags: [1], label: 3 },
    { engine: 'tensorflow' },
    'started over',
  ],
  ['of a wider type', { ids: [1.5], tags: [1], label: 3 }, {}, 'started over'],
  [
    'with a new column',
    { ids: [1], tags: [1], label: 3, more: 1 },
    { nulls: 'fill' },
    'started over',
  ],
  ['with the first null', { ids: [1], tags: [1], label: null }, { nulls: 'fill' }, 'started over'],
  ['that parts a group', { ids: [1], tags: [1, 2], label: 3 }, {}, 'started over'],
  [
    'too long, which is an error',
    { ids: [1, 2, 3, 4, 5], tags: [1, 2, 3, 4, 5], label: 3 },
    {},
    'one pass',
  ],
] as [string, unknown, Settings, string][])('a late row %s', async (_, row, settings, way) => {
  expect(await wayOf(partsOf(FIRST, FIRST, [row]), { length: 4, ...settings })).toBe(way);
});

test('widths that all the rows decide take two passes', async () => {
  for (const settings of [
    {},
    { length: 'p50' },
    { strategy: 'bucket' },
    { strategy: 'pack', length: 4 },
  ] as const)
    expect(await wayOf(partsOf(FIRST, FIRST, FIRST), settings)).toBe('two passes');
});

test('a job that is stopped while it reads and writes leaves nothing', async () => {
  const stop = new AbortController();
  let reports = 0;
  const onProgress = () => ++reports === 3 && stop.abort(new Error('stopped'));
  const sources = partsOf(FIRST, FIRST, FIRST, FIRST);
  await expect(
    run(sources, { length: 4 }, true, { signal: stop.signal, onProgress }),
  ).rejects.toThrow('stopped');
});
