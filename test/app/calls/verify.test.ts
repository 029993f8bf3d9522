import { copyFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { verify, type Manifest } from '../../../app/index.js';
import { converted } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

interface Folder {
  shard: string;
  other: string;
  edit: (change: (manifest: Manifest) => unknown) => void;
}

function flipBit(file: string, at: number): void {
  const bytes = readFileSync(file);
  bytes[at] ^= 1;
  writeFileSync(file, bytes);
}

test.each<[string, (folder: Folder) => void, RegExp]>([
  [
    'a flipped bit',
    ({ shard }) => flipBit(shard, 20),
    /record 1, byte offset 0: the checksum of its payload/,
  ],
  [
    'a cut between records',
    ({ shard }) => truncateSync(shard, readFileSync(shard).length / 2),
    /holds 1 record, not 2/,
  ],
  ['a missing shard', ({ shard }) => rmSync(shard), /this shard is missing/],
  [
    'another shard in its place',
    ({ shard, other }) => copyFileSync(other, shard),
    /size or checksum/,
  ],
  [
    'a stray shard',
    ({ shard }) => copyFileSync(shard, shard.replace('rows-', 'old-')),
    /does not list this shard/,
  ],
  [
    'a missing loader',
    ({ shard }) => rmSync(path.join(shard, '../loader.py')),
    /loader.py: this file is missing/,
  ],
  [
    'a ledger that does not balance',
    ({ edit }) => edit(({ ledger }) => ledger.columns[0].cut++),
    /does not balance for "x"/,
  ],
  [
    'a ledger that the shards belie',
    ({ edit }) => edit(({ ledger }) => ledger.columns[0].padding++),
    /than the ledger says/,
  ],
  [
    'another width',
    ({ edit }) => edit(({ plan }) => plan.buckets[0].widths[0]++),
    /record 1: the values of "x" do not match/,
  ],
  [
    'a shard outside the folder',
    ({ edit }) => edit(({ shards }) => (shards[0].name = '../x')),
    /is damaged \(shards.0.name/,
  ],
  [
    'a newer format',
    ({ edit }) => edit((manifest) => Object.assign(manifest, { format: 3 })),
    /in format 3.*Update Hemline/,
  ],
])('finds %s', async (_, damage, message) => {
  const { output, shards } = await converted(
    jsonl({ x: [1] }, { x: [2, 3] }, { x: [4] }, { x: [5] }),
    { shardSize: 2 },
  );
  const file = path.join(output, 'manifest.json');
  damage({
    shard: path.join(output, shards[0].name),
    other: path.join(output, shards[1].name),
    edit(change) {
      const manifest = JSON.parse(readFileSync(file, 'utf8'));
      change(manifest);
      writeFileSync(file, JSON.stringify(manifest));
    },
  });
  await expect(verify(output)).rejects.toThrow(message);
});
