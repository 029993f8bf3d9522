// The library runs in other people's processes, and must leave them as they were.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../environment.js';
import { newOutput } from '../support/calls.js';
import { fileOf, folderOf, jsonl } from '../support/files.js';

const WRITE_SOURCES = `
import sys, numpy as np, pyarrow as pa, pyarrow.feather as feather, pyarrow.parquet as pq, soundfile
pq.write_table(pa.table({f"c{i}": np.arange(5000) for i in range(100)}), sys.argv[1] + "/wide.parquet", compression="lz4")
for kind in ["wav", "flac", "mp3"]:
    soundfile.write(f"{sys.argv[2]}/clip.{kind}", np.sin(np.arange(8000) / 9), 8000)
for kind, codec in [("ogg", "VORBIS"), ("opus", "OPUS")]:
    soundfile.write(f"{sys.argv[2]}/clip.{kind}", np.sin(np.arange(8000) / 9), 8000, codec, format="OGG")
feather.write_feather(pa.table({"x": [1]}), sys.argv[1] + "/lz4.arrow", "lz4")
`;
const TOKENIZER = JSON.stringify({
  pre_tokenizer: { type: 'Whitespace' },
  model: { type: 'WordLevel', vocab: { '?': 0, a: 1 }, unk_token: '?' },
});
const NODES = [process.execPath, process.env.HEMLINE_NODE_24 ?? process.execPath];

function inHost(node: string, env: Record<string, string>, ...calls: unknown[][]) {
  const printed = execFileSync(node, [path.join(ROOT, 'test/support/host-changes.js')], {
    input: JSON.stringify(calls),
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  return JSON.parse(printed);
}

const convert = (sources: string, settings: object = {}) => [
  'convert',
  { sources, output: newOutput(), ...settings },
];

test.each(NODES)('no reader, solver or step changes its host, on %s', (node) => {
  const [tables, clips] = [folderOf(), folderOf()];
  execFileSync(process.env.HEMLINE_PYTHON ?? 'python3', ['-c', WRITE_SOURCES, tables, clips]);
  const rows = jsonl(
    ...[5, 4, 3, 3, 2, 2, 1].map((size) => ({ x: Array(size).fill(1), t: 'a b' })),
  );
  const output = newOutput();
  const { changed, results } = inHost(
    node,
    { CUDA_VISIBLE_DEVICES: '3,1' },
    convert(rows, { strategy: 'pack', length: 7, columns: ['x'], output }),
    ['verify', output, { againstSource: true }],
    convert(tables),
    convert(rows, {
      steps: [{ tokenize: { column: 't', path: fileOf('tokenizer.json', TOKENIZER) } }],
    }),
    convert(clips, {
      steps: [{ audio: { column: 'audio', rate: 16_000 } }, 'log-mel: audio'],
      engine: 'tensorflow',
      device: 'cpu',
    }),
    convert(path.join(tables, 'lz4.arrow')),
    ['doctor'],
  );
  expect(results[4].engine.tensors.backend).toBe('tensorflow');
  expect(changed).toEqual([]);
});

test('nor does the wasm backend', () => {
  const { changed, results } = inHost(
    process.execPath,
    { HEMLINE_TENSORFLOW_DIR: folderOf() },
    convert(jsonl({ x: [1.5, 2] }, { x: [4] }), { steps: ['normalize: x'] }),
  );
  expect(results[0].engine.tensors.backend).toBe('wasm');
  expect(changed).toEqual([]);
});
