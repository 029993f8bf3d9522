import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, verify } from '../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes, submit } from '../../support/calls.js';
import { fileOf, folderOf, jsonl, manyLines } from '../../support/files.js';

const source = () => jsonl({ x: [1] }, { x: [2, 3] }, { x: [4] });

describe('shards', () => {
  test('the folder holds just the shards and the files that describe them', async () => {
    const { output, shards } = await converted(source(), {
      name: 'toy',
      widths: [1, 2],
      shardSize: 1,
    });
    expect(readdirSync(output).toSorted()).toEqual([
      'dataset_info.json',
      'features.json',
      'loader.py',
      'manifest.json',
      'pipeline.schema.json',
      'pipeline.yaml',
      'toy-train.tfrecord-00000-of-00003',
      'toy-train.tfrecord-00001-of-00003',
      'toy-train.tfrecord-00002-of-00003',
    ]);
    expect(shards.map(({ bucket, records }) => [bucket, records])).toEqual([
      [0, 1],
      [0, 1],
      [1, 1],
    ]);
    expect(JSON.parse(readFileSync(path.join(output, 'manifest.json'), 'utf8'))).toMatchObject({
      format: 1,
      engine: { name: 'native', device: 'cpu' },
      shards,
    });
  });

  test('a size in bytes is passed only by a shard of one record', async () => {
    const { shards } = await converted(
      jsonl(...[5, 5, 5, 400, 5].map((length) => ({ x: Array(length).fill(1) }))),
      { strategy: 'ragged', shardSize: '100B' },
    );
    expect(shards.map(({ records, bytes }) => [records, bytes <= 100])).toEqual([
      [2, true],
      [1, true],
      [1, false],
      [1, true],
    ]);
  });

  test.each(['none', 'gzip'] as const)(
    'the bytes do not depend on the threads, with compression %s',
    async (compression) => {
      const lines = Array.from({ length: 3000 }, (_, id) =>
        JSON.stringify({ id, x: Array(id % 40).fill(`${id}`.repeat(25)) }),
      );
      const sources = fileOf('big.jsonl', lines.join('\n'));
      const settings = {
        strategy: 'bucket',
        buckets: 3,
        split: { train: 0.8, test: 0.2 },
        shardSize: '1MB',
        compression,
      } as const;
      const one = await converted(sources, { ...settings, threads: 1 });
      expect(
        shardBytes(await convert({ sources, output: newOutput(), ...settings, threads: 5 })),
      ).toEqual(shardBytes(one));
    },
  );

  test('a derived name gives way to a column of the source', async () => {
    const { storage, notices } = await converted(
      jsonl({ x: [1], x_length: 'a', x_mask: 2 }, { x: [2, 3], x_length: 'b', x_mask: 3 }),
    );
    expect(storage.columns[0].padding).toMatchObject({ length: 'x_length_', mask: 'x_mask_' });
    expect(notices).toHaveLength(2);
  });
});

describe('whole or not at all', () => {
  test('a fault leaves nothing, not even the folders above', async () => {
    const top = folderOf();
    await expect(
      convert({ sources: source(), output: path.join(top, 'a/b'), length: 1 }),
    ).rejects.toThrow('over the length');
    expect(readdirSync(top)).toEqual([]);
  });

  test('a job that is stopped while it writes leaves nothing', async () => {
    const top = folderOf();
    const stop = new AbortController();
    const sources = fileOf('big.jsonl', manyLines(`{"x":[${'1,'.repeat(99)}1]}`).text);
    const onProgress = ({ phase }: { phase: string }) =>
      phase === 'write' && stop.abort(new Error('stopped'));
    await expect(
      convert({ sources, output: path.join(top, 'a/b') }, { signal: stop.signal, onProgress }),
    ).rejects.toThrow('stopped');
    expect(readdirSync(top)).toEqual([]);
  });

  test('overwrite replaces only what Hemline wrote', async () => {
    const { output } = await converted(source());
    const again = { sources: jsonl({ x: [9] }), output };
    await expect(convert(again)).rejects.toThrow('--overwrite');
    mkdirSync(path.join(output, '__pycache__'));
    await converted(again.sources, { output, overwrite: true });
    expect(await rowsOf(output)).toEqual([{ x: [9] }]);
    expect(readdirSync(path.dirname(output))).toEqual(['out']);

    const shard = path.join(output, 'rows-train.tfrecord-00000-of-00001');
    await expect(convert({ sources: shard, output, overwrite: true })).rejects.toThrow(
      'holds the source',
    );
    writeFileSync(path.join(output, 'notes.txt'), 'mine');
    await expect(convert({ ...again, overwrite: true })).rejects.toThrow('holds notes.txt');
    await expect(
      convert({ ...again, output: folderOf({ 'manifest.json': '{}' }), overwrite: true }),
    ).rejects.toThrow('did not write it');
    await expect(convert({ ...again, output: again.sources, overwrite: true })).rejects.toThrow(
      'is a file',
    );
    await expect(convert({ ...again, output: path.join(again.sources, 'out') })).rejects.toThrow(
      'is a file, not a folder',
    );
  });

  test('an empty folder may be filled', async () => {
    expect((await converted(source(), { output: folderOf() })).ledger.records).toBe(3);
  });

  test('the next command undoes a swap that was interrupted', async () => {
    const { output } = await converted(source());
    const aside = path.join(path.dirname(output), '.out.hemline-old');
    renameSync(output, aside);
    expect((await verify(output)).records).toBe(3);
    expect(existsSync(aside)).toBe(false);
  });

  test('of two jobs on one folder, one wins whole', async () => {
    const output = newOutput();
    const results = await Promise.allSettled(
      [source(), source()].map((sources) => convert({ sources, output })),
    );
    expect(results.map(({ status }) => status).toSorted()).toEqual(['fulfilled', 'rejected']);
    expect(await rowsOf(output)).toHaveLength(3);
    await submit(output);
    expect(readdirSync(path.dirname(output))).toEqual(['out']);
  });
});
