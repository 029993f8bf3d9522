// What parts and their merge refuse and say. test/app/driver/parts has the rows that they give.
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  DataError,
  merge,
  runPart,
  UsageError,
  verify,
  type Settings,
} from '../../../app/index.js';
import { hemline, newOutput, rowsOf, shardBytes } from '../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';
import { checkParts, pinned, runParts } from '../../support/parts.js';

const ROWS = [
  { ids: [1], word: 'a' },
  { ids: [1, 2], word: 'b' },
  { ids: [1, 2, 3], word: 'a' },
  { ids: [4], word: 'c' },
];

async function refusalOf(folders: string[]): Promise<string> {
  const output = newOutput();
  const error: unknown = await merge(folders, { output }).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(DataError);
  expect(readdirSync(path.dirname(output))).toEqual([]);
  return (error as DataError).message;
}

test('the commands go from a sample to all the rows, and a missing part exits with 1', async () => {
  const pipeline = await pinned(jsonl(...ROWS), { steps: ['vocab: word'] });
  const [all, parts, output] = [jsonl(...ROWS, ...ROWS), folderOf(), newOutput()];
  const first = hemline(['run', pipeline, all, '--part', '0/2', '-o', path.join(parts, '0')]);
  expect(first.stdout).toMatch(/^Part 0\/2 has 4 records\. Wrote 1 shard /);
  expect(hemline(['merge', parts, '-o', output])).toMatchObject({
    status: 1,
    stderr: 'error: Part 1/2 is missing. Run it, or name its folder too.\n',
  });
  await runPart(pipeline, '1/2', { sources: all, output: path.join(parts, '1') });
  expect(hemline(['merge', parts, '-o', output]).stdout).toContain(
    '8 rows read, 8 after the steps',
  );
  rmSync(parts, { recursive: true });
  expect((await rowsOf(output)).map(({ word }) => word)).toEqual([0, 1, 0, 2, 0, 1, 0, 2]);
  expect(await verify(output, { againstSource: true })).toMatchObject({ compared: 8 });
});

test('a part that is missing, repeated, foreign or damaged is named', async () => {
  const source = jsonl(...ROWS);
  const pipeline = await pinned(source);
  const [a, b, c] = await runParts(pipeline, 3);
  const other = async (changes: Settings, part = '1/3'): Promise<string> =>
    (await runPart(pipeline, part, { ...changes, output: newOutput() })).output;
  expect(await refusalOf([b])).toContain('Parts 0/3, 2/3 are missing.');
  expect(await refusalOf([a, b, c, await other({})])).toContain('Part 1/3 is given twice');
  const sameSize = jsonl(...ROWS.toReversed());
  for (const [odd, what] of [
    [await other({}, '1/2'), 'the number of parts'],
    [await other({ padSide: 'left' }), 'their settings'],
    [await other({ sources: sameSize }), 'the files that they read'],
  ])
    expect(await refusalOf([odd, a, c])).toContain(
      `${odd} is a part of another job than ${a}: they differ in ${what}.`,
    );
  expect(await refusalOf([a, path.dirname(pipeline)])).toContain('is a whole output.');
  expect(await refusalOf([a, `${b}-gone`, c])).toContain('There is no folder');

  const manifest = path.join(c, 'manifest.json');
  const text = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, text.replace('"skipped":0', '"skipped":1'));
  expect(await refusalOf([a, b, c])).toContain(`${manifest} is damaged`);
  writeFileSync(manifest, text);
  const shard = path.join(c, 'rows-train.tfrecord-00000-of-00001');
  truncateSync(shard, 20);
  expect(await refusalOf([a, b, c])).toContain(`${shard} is damaged (its size has changed)`);
});

test('parts may see their files in other places, and be moved before they are merged', async () => {
  const pipeline = await pinned(jsonl(...ROWS));
  const folders = [newOutput(), newOutput()];
  for (const [index, folder] of folders.entries()) {
    const changes = { sources: jsonl(...ROWS), output: newOutput(), threads: index + 1 };
    cpSync((await runPart(pipeline, { index, count: 2 }, changes)).output, folder, {
      recursive: true,
    });
  }
  const { output } = await merge(folders.toReversed(), { output: newOutput() });
  expect(await verify(output, { againstSource: true })).toMatchObject({ compared: 4 });
});

test('a part runs again into its own folder, also twice at once, and replaces nothing else', async () => {
  const pipeline = await pinned(jsonl(...ROWS));
  const output = newOutput();
  const attempt = () => runPart(pipeline, '0/2', { output });
  const [first] = await Promise.all([attempt(), attempt()]);
  const bytes = shardBytes(first);
  expect(shardBytes(await attempt())).toEqual(bytes);
  expect(readdirSync(path.dirname(output))).toEqual(['out']);
  await expect(runPart(pipeline, '1/2', { output })).rejects.toThrow('Pass --overwrite');
  await expect(runPart(pipeline, '0/2', { output: path.dirname(pipeline) })).rejects.toThrow(
    'Pass --overwrite',
  );
  await expect(merge(output, { output, overwrite: true })).rejects.toThrow(DataError);
  expect((await runPart(pipeline, '1/2', { output, overwrite: true })).part.index).toBe(1);
});

test('a part cannot be taken for the whole', async () => {
  const [part] = await runParts(await pinned(jsonl(...ROWS)), 2);
  expect(existsSync(path.join(part, 'loader.py'))).toBe(false);
  await expect(verify(part)).rejects.toThrow('holds only part 0/2 of a job');
  await expect(rowsOf(part)).rejects.toThrow('holds only part 0/2 of a job');
});

test.each(['2/2', '1', '-1/2', '0/0', 'a/b', '0.5/2'])('%s is no part', async (part) => {
  await expect(runPart('pipeline.yaml', part, { output: newOutput() })).rejects.toThrow(
    `--part ${part}: expected I/N`,
  );
});

test('whatever is not pinned is refused by name, with the way to pin it', async () => {
  const source = jsonl(...ROWS);
  const pipeline = await pinned(source, { steps: ['vocab: word'] });
  const cases: [string, Settings, string][] = [
    [fileOf('job.yaml', JSON.stringify({ sources: source })), {}, 'dtypes, shapes and widths'],
    [pipeline, { length: 'p50' }, 'lengths, which are percentiles'],
    [pipeline, { length: 'max' }, 'length for "ids"'],
    [pipeline, { strategy: 'bucket' }, 'widths for "ids"'],
    [pipeline, { strategy: 'pack' }, 'max-segments'],
    [pipeline, { steps: ['derive: {size: len(ids)}'] }, 'dtype and axes for "size"'],
    [pipeline, { steps: ['normalize: ids'] }, 'step 2 (normalize) has yet to learn'],
    [pipeline, { split: { train: 0.5, test: 0.5 } }, 'step 1 (vocab) has yet to learn'],
  ];
  for (const [file, changes, what] of cases) {
    const running = runPart(file, '0/1', { ...changes, output: newOutput() });
    await expect(running).rejects.toThrow(UsageError);
    await expect(running).rejects.toThrow(what);
    await expect(running).rejects.toThrow('without --part on a sample');
  }
  await expect(runPart(pipeline, '0/1', {})).rejects.toThrow('Name one with -o DIR');
});

test('a null that the sample lacked stops its part, which alone would mark it', async () => {
  const pipeline = await pinned(jsonl(...ROWS), { nulls: 'fill' });
  const sources = jsonl(...ROWS, { ids: [1], word: null });
  await expect(runParts(pipeline, 2, { sources })).rejects.toThrow('Add it to the list valid');
  const { storage } = await checkParts(pipeline, 2, { sources, valid: ['word'] });
  expect(storage.columns[1].valid?.name).toBe('word_valid');
});

test('parts that read the input of a transform as different types are not merged', async () => {
  const source = fileOf('rows.csv', 'code\n1\n2\n3\nx\n');
  const pipeline = await pinned(source, { transform: { code: 'vocab' } });
  expect(await refusalOf(await runParts(pipeline, 4))).toContain('which source-types can pin');
  const { records } = (await checkParts(pipeline, 4, { sourceTypes: { code: ['string', 0] } }))
    .ledger;
  expect(records).toBe(4);
});

test('a part whose lists are all empty shows no type, and so agrees with any', async () => {
  const source = jsonl({ words: ['a', 'b'] }, { words: [] });
  const { shards } = await checkParts(await pinned(source, { transform: { words: 'vocab' } }), 2);
  expect(shards.map(({ records }) => records)).toEqual([1, 1]);
});

test('a large vocabulary goes with the merged pipeline', async () => {
  const words = Array.from({ length: 10_001 }, (_, at) => `w${at}`);
  const source = jsonl({ words: words.slice(0, 5000) }, { words: words.slice(5000) });
  const pipeline = await pinned(source, { steps: ['vocab: words'] });
  const { output } = await merge(await runParts(pipeline, 2), { output: newOutput() });
  rmSync(path.dirname(pipeline), { recursive: true });
  expect(await verify(output, { againstSource: true })).toMatchObject({ compared: 2 });
});

test('a budget holds for the whole job, and not for each part', async () => {
  const long = { ids: [1, 2, 3], word: 'a' };
  const settings: Settings = { length: 2, overflow: 'drop' };
  const pipeline = await pinned(jsonl(long, ROWS[0], ROWS[1], ROWS[3], long), settings);
  expect((await checkParts(pipeline, 5, { maxRowsLost: '40%' })).ledger.rows.dropped).toBe(2);
  expect(await refusalOf(await runParts(pipeline, 5, { maxRowsLost: 1 }))).toContain(
    '2 rows (40.00%) would be dropped or skipped, over the budget of 1.',
  );
});

test('what would fail one run fails the merge, although no part alone could tell', async () => {
  const pipeline = await pinned(jsonl(...ROWS), {
    nulls: 'fill',
    valid: ['word'],
    overflow: 'drop',
  });
  const refusalFor = async (row: object, changes?: Settings): Promise<string> =>
    refusalOf(await runParts(pipeline, 2, { sources: jsonl(row, row), ...changes }));
  expect(await refusalFor({ ids: [1] })).toContain('The sources have no column "word".');
  expect(await refusalFor({ ids: [1, 2, 3, 4], word: 'a' })).toContain(
    'All 2 rows would be dropped.',
  );
  expect(await refusalFor(ROWS[0], { steps: ['filter: word == "z"'] })).toContain(
    'No part has any rows.',
  );
});

test.each<[Settings, string]>([
  [{ steps: ['filter: len(ids) > 0'] }, ''],
  [{ split: { train: 0.5, test: 0.5 } }, ''],
  [{ steps: ['dedupe: word'] }, 'Rows with equal keys must meet'],
  [{ steps: ['sequence: word'] }, 'Rows with equal keys must meet'],
  [
    { steps: ['filter: count(word) > 0', 'chars: word'] },
    'Since step 1 (filter) needs all the rows, every part reads them all and runs the steps up to step 1 (filter) on them.',
  ],
  [
    { steps: ['chars: word'], split: { train: 0.5, test: 0.5 }, badRows: 'skip' },
    'Since the draw of the shares in --split, under --bad-rows skip, needs all the rows',
  ],
  [{ shuffle: true }, 'Each part was shuffled by itself'],
])('%j says which work is not divided, or what differs from one run', async (settings, text) => {
  const { notices } = await checkParts(await pinned(jsonl(...ROWS, ...ROWS), settings), 2);
  expect(notices.map((own) => own.slice(0, text.length))).toEqual(text ? [text] : []);
});

test("a part's own notices say which part they count", async () => {
  const pipeline = await pinned(jsonl(...ROWS, '{"ids": '), { badRows: 'skip' });
  const { notices } = await checkParts(pipeline, 2);
  expect(notices).toEqual([expect.stringMatching(/^In part 1: Skipped .*rows\.jsonl line 5: /)]);
});
