import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { convert, verify } from '../../../app/index.js';
import * as draw from '../../../app/plan/split-draw.js';
import { newOutput } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

afterEach(() => vi.restoreAllMocks());

const sources = jsonl(...Array.from({ length: 40 }, (_, id) => ({ id, x: [id, id] })));
const job = { sources, split: { train: 0.5, test: 0.5 }, engine: 'native' } as const;

test.each([[[]], [['explode: x']]])(
  'rows in the wrong split fail the proof, with %j',
  async (steps) => {
    const { withDrawnShares } = draw;
    vi.spyOn(draw, 'withDrawnShares').mockImplementation((dataset, config) =>
      withDrawnShares(dataset, { ...config, seed: 1 }),
    );
    const { output } = await convert({ ...job, steps, output: newOutput() });
    await verify(output, { againstSource: true });
    vi.restoreAllMocks();
    await verify(output);
    await expect(verify(output, { againstSource: true })).rejects.toThrow(/record/);
  },
);

test("a wrong count in a step's ledger fails the proof", async () => {
  const steps = ['filter: id > 9', 'explode: x'];
  const { output } = await convert({ ...job, steps, output: newOutput() });
  const file = path.join(output, 'manifest.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));

  manifest.ledger.steps[0].removed.filtered = 9;
  writeFileSync(file, JSON.stringify(manifest));
  await expect(verify(output, { againstSource: true })).rejects.toThrow(
    'as step 1, but the sources give',
  );

  manifest.ledger.steps[0].rowsOut = 31;
  writeFileSync(file, JSON.stringify(manifest));
  await expect(verify(output)).rejects.toThrow('step 1');
});
