// What must work however Hemline was installed. Each job loads other packages, or reads other files.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import duckdb from '@duckdb/node-bindings';
import { expect, test } from 'vitest';
import { convert, run, verify, type Settings } from '../../app/index.js';
import { ROOT } from '../environment.js';
import { newOutput, shardBytes } from '../support/calls.js';
import { fileOf, folderOf, jsonl, wav } from '../support/files.js';
import { picture, png } from '../support/images.js';
import type { User } from './user.js';

export const SENTENCES = path.join(ROOT, 'examples/sentences.jsonl');

/** Converts as the user, expects the shards that the checkout writes, and returns the result. */
export async function expectConversion(
  user: User,
  source: string,
  flags: Record<string, string> = {},
  settings = flags as Settings,
) {
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]);
  const result = await user.json(['convert', source, '-o', newOutput(), ...args]);
  const expected = await convert({
    ...settings,
    sources: source,
    output: newOutput(),
    engine: 'native',
  });
  expect(expected.ledger.records).toBeGreaterThan(0);
  expect(shardBytes(result)).toEqual(shardBytes(expected));
  return result;
}

async function parquetFile(): Promise<string> {
  const file = path.join(folderOf(), 'rows.parquet');
  const connection = await duckdb.connect(await duckdb.open());
  // Hemline reads LZ4 only through DuckDB, so this shows that the package's DuckDB loads.
  const rows = 'SELECT range(range) AS ids FROM range(9)';
  await duckdb.query(connection, `COPY (${rows}) TO '${file}' (COMPRESSION lz4)`);
  return file;
}

export function testCommands(user: User): void {
  test('convert packs JSON Lines, and export and verify take its folder', async () => {
    const flags = { strategy: 'pack', engine: 'native' };
    const { output } = await expectConversion(user, SENTENCES, flags);
    expect((await user.json(['export', 'tf-data', output])).text).toContain('import tensorflow');
    expect(await user.json(['verify', output, '--against-source'])).toEqual(
      await verify(output, { againstSource: true }),
    );
  });

  test('it decodes images with both of its libraries', async () => {
    const files = { 'a.png': await png(20, 10), 'b.jpg': await picture(30, 40).jpeg().toBuffer() };
    const step = 'image: {column: image, longest: 8}';
    const { schema } = await expectConversion(user, folderOf(files), { step }, { steps: [step] });
    expect(schema).toMatchObject([{ name: 'image', dtype: 'uint8', shape: [null, null, 3] }]);
  });

  test('it suggests and runs a job with steps, and exports its Python', async () => {
    const events = Array.from({ length: 400 }, (_, at) => `u${at % 19},i${(at * at) % 23},${at}\n`);
    const source = fileOf('events.csv', `user,item,time\n${events.join('')}`);
    const [{ settings }] = (await user.json(['suggest', source])).suggestions;
    const pipeline = fileOf('pipeline.yaml', JSON.stringify(settings));
    const result = await user.json(['run', pipeline, '-o', newOutput()]);
    expect(result.ledger.steps.find(({ kind }) => kind === 'sequence').rowsOut).toBe(19);
    expect(shardBytes(result)).toEqual(shardBytes(await run(pipeline, { output: newOutput() })));
    expect((await user.json(['export', 'prepare', result.output])).text).toContain('def _vocab(');
  });

  test('it reads Parquet, and tokenizes CSV', async () => {
    const { schema } = await expectConversion(user, await parquetFile());
    expect(schema).toMatchObject([{ name: 'ids', dtype: 'int64' }]);
    const tokenizer = fileOf(
      'tokenizer.json',
      JSON.stringify({
        pre_tokenizer: { type: 'Whitespace' },
        model: { type: 'WordLevel', vocab: { '?': 0, a: 1, b: 2 }, unk_token: '?' },
      }),
    );
    await expectConversion(
      user,
      fileOf('rows.csv', 'text,label\n"a b, a",1\nb,0\n'),
      { transform: `text=tokenize:${tokenizer}` },
      { transform: { text: `tokenize:${tokenizer}` } },
    );
  });

  test('it decodes and resamples audio, and takes a log-mel without the binding', async () => {
    const silentFrame = Buffer.concat([Buffer.of(0xff, 0xfb, 0x90, 0xc0), Buffer.alloc(413)]);
    const clips = folderOf({
      'a.wav': wav(4000, 8000),
      'b.mp3': Buffer.concat(Array.from({ length: 20 }, () => silentFrame)),
    });
    const steps = ['--transform', 'audio=audio:16000,mono', '--transform', 'audio=log-mel'];
    const { rows, columns } = await user.json(['profile', clips, ...steps], {
      HEMLINE_TENSORFLOW_DIR: folderOf(),
    });
    expect([rows, columns[0].shape]).toEqual([2, [null, 80]]);
  });

  test('a fault and a wrong call keep their exit codes and their words', async () => {
    expect(await user.hemline(['profile', jsonl('{"x":[1]}', '{"x":')])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('line 2'),
    });
    expect(await user.hemline(['convrt'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('convrt is no command'),
    });
  });

  test('serve gives the page, and converts an example in its job process', async () => {
    const { address, host } = await user.serve();
    const page = await (await fetch(address)).text();
    const script = new URL(/src="([^"]+)"/.exec(page)![1], address);
    expect(await (await fetch(script)).text()).toContain('Recent files and examples');

    const { draft } = await host.call('open', { example: 'tagged-words' });
    const output = newOutput();
    const { ledger } = await host.call('convert', { draft: { ...draft, output } });
    expect(ledger.records).toBe(readFileSync(SENTENCES, 'utf8').trim().split('\n').length);
    await verify(output, { againstSource: true });
  });
}
