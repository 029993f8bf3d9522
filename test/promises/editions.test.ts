// The first release wrote the pipelines in edition-1/, for data that is guessed or drawn otherwise
// today. shards.json has the checksums of the shards that it wrote.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../app/index.js';
import { newOutput } from '../support/calls.js';

const FIXTURES = path.join(import.meta.dirname, 'edition-1');
const SHARDS = JSON.parse(readFileSync(path.join(FIXTURES, 'shards.json'), 'utf8'));

test.each(Object.keys(SHARDS))(
  '%s gives the same shards, and so does its new pipeline',
  async (name) => {
    let folder = path.join(FIXTURES, name);
    for (let round = 0; round < 2; round++) {
      const { output, shards } = await run(path.join(folder, 'pipeline.yaml'), {
        output: newOutput(),
      });
      expect(shards.map((shard) => [shard.name, shard.checksum])).toEqual(SHARDS[name]);
      folder = output;
    }
  },
);

test('its statistics are learned again under another seed', async () => {
  const pipeline = path.join(FIXTURES, 'keep-together/pipeline.yaml');
  const [same, other] = [
    await run(pipeline, { output: newOutput() }),
    await run(pipeline, { output: newOutput(), seed: 1 }),
  ];
  expect(other.transforms).not.toEqual(same.transforms);
  expect(other.notices.join()).toContain('so it learns again');
});
