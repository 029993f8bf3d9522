// test/tensorflow/test_pairs.py compares real tokenizers with transformers.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plan } from '../../../../app/index.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';
import { letterTokenizer } from '../../../support/tokenizers.js';
import { bySplit } from '../../../support/steps.js';

const spans = (more = {}) => [
  {
    tokenize: {
      path: letterTokenizer(),
      pair: ['q', 'c'],
      answer: { text: 't', start: 's' },
      ...more,
    },
  },
];
const OSLO = { q: '?', c: '😀😀😀😀 in Oslo today', t: 'Oslo', s: 8 };

test('offsets count code points, and a list gives its first answer or none', async () => {
  const source = jsonl({ ...OSLO, t: ['Oslo', 'in'], s: [8, 5] }, { ...OSLO, t: [], s: [] });
  expect(await rowsOf(source, { steps: spans() })).toMatchObject([
    { start_positions: 9, end_positions: 12 },
    { start_positions: 0, end_positions: 0 },
  ]);
});

test('an answer that is not the text at its offset is a bad row', async () => {
  await expect(rowsOf(jsonl(OSLO, { ...OSLO, s: 12 }), { steps: spans() })).rejects.toThrow(
    /line 2: the answer is "Oslo", but the text at 12 is " tod". It first occurs at 8/,
  );
});

test('the windows of a row stay in one split, and an answer that none holds is counted', async () => {
  const source = jsonl(...Array.from({ length: 10 }, (_, id) => ({ ...OSLO, id })));
  const result = await converted(source, {
    steps: spans({ length: 6, overlap: 1 }),
    split: { train: 0.5, test: 0.5 },
  });
  const { train, test: held } = await bySplit(result, 'id');
  expect([train.length, new Set(train).size, train.filter((id) => held.includes(id))]).toEqual([
    25,
    5,
    [],
  ]);
  const narrow = await plan({ sources: source, steps: spans({ length: 6, overlap: 0 }) });
  expect(narrow.ledger.steps[0].found['answers-in-no-window']).toBe(10);
});

test("a pair's cut is in the ledger, and counts against the budget", async () => {
  const settings = { sources: jsonl(OSLO), steps: spans({ length: 15 }) };
  expect((await plan(settings)).ledger.steps[0].dropped.columns).toEqual([
    { name: 'input_ids', read: 19, dropped: 4 },
  ]);
  await expect(plan({ ...settings, maxValuesLost: 3 })).rejects.toThrow('over the budget');
});

test.each([
  [{ padSide: 'left' }, 'under left padding'],
  [{ strategy: 'pack' }, 'in a pack'],
  [{ length: 5, overflow: 'keep-start' }, 'cut or split'],
  [{ length: 5, overflow: 'keep-end' }, 'cut or split'],
  [{ length: 5, overflow: 'split' }, 'cut or split'],
] as const)('%j would make the positions wrong, and is refused', async (settings, message) => {
  await expect(plan({ sources: jsonl(OSLO), steps: spans(), ...settings })).rejects.toThrow(
    message,
  );
});

test('a first text that leaves no room to move on is a bad row', async () => {
  const source = jsonl({ ...OSLO, q: 'why?' });
  await expect(rowsOf(source, { steps: spans({ length: 6, overlap: 2 }) })).rejects.toThrow(
    'line 1: "q" has 4 tokens',
  );
});

test('a pipeline that pins tokenizer.json alone keeps the ids of that file alone', async () => {
  const path = letterTokenizer({
    added_tokens_decoder: { 132: { content: '<x>', special: true } },
  });
  const sha256 = createHash('sha256')
    .update(readFileSync(`${path}/tokenizer.json`))
    .digest('hex');
  const idsWith = async (more: object) =>
    (
      await rowsOf(jsonl({ t: '<x>' }), { steps: [{ tokenize: { path, column: 't', ...more } }] })
    )[0].t;
  expect(await idsWith({})).toEqual([132]);
  expect(await idsWith({ sha256 })).toEqual([63, 123, 65]);
});
