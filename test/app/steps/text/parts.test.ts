import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

const after = async (step: object, ...cells: unknown[]) =>
  (await rowsOf(jsonl(...cells.map((t) => ({ t }))), { steps: [step] })).map(({ t }) => t);

test('chars and separate part any text as JavaScript does', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', ',', ':', '\t', 'é', '😀', '\u0301') });
  await fc.assert(
    fc.asyncProperty(
      text,
      fc.array(fc.option(text)),
      fc.constantFrom(',', '::', 'é'),
      async (first, rest, by) => {
        const all = [first, ...rest];
        const each = (part: (own: string) => string[]) =>
          all.map((own) => (own === null ? null : part(own)));
        expect(await after({ chars: 't' }, ...all)).toEqual(each((own) => Array.from(own)));
        expect(await after({ separate: 't' }, ...all)).toEqual(
          each((own) => own.split(/\s+/).filter(Boolean)),
        );
        expect(await after({ separate: { column: 't', by } }, ...all)).toEqual(
          each((own) => (own ? own.split(by) : [])),
        );
      },
    ),
    { numRuns: 30 },
  );
});

test('words become lists of letters', async () => {
  expect(await after({ chars: 't' }, ['ab', ''], [])).toEqual([[['a', 'b'], []], []]);
});

test('parts are read as numbers exactly, and an empty one is null', async () => {
  const asIntegers = { separate: { column: 't', by: ',', dtype: 'int64' } };
  expect(await after(asIntegers, '8, 20', '9007199254740993,,007', '')).toEqual([
    [8, 20],
    [9007199254740993n, null, 7],
    [],
  ]);
  await expect(after(asIntegers, '1,2', '3,4.5')).rejects.toThrow('line 2: "t" has the part "4.5"');
  await expect(after({ separate: { column: 't', dtype: 'uint8' } }, '1', '2 300')).rejects.toThrow(
    'line 2: "t" has the part "300"',
  );
  const steps = ['separate: {column: t, dtype: float32}'];
  expect(await schemaOf(jsonl({ t: '0.1 2' }, { t: '3' }), { steps })).toEqual({
    t: 'float32 [null]',
  });
  await expect(after({ chars: 't' }, 5)).rejects.toThrow('--verbatim t');
});

test('vocab gives several columns one mapping, and pins it', async () => {
  const source = jsonl({ history: ['a', 'b'], next: 'c' }, { history: ['c'], next: 'c' });
  const result = await converted(source, { steps: ['vocab: {columns: [history, next]}'] });
  expect(await rowsOf(result.output)).toEqual([
    { history: [3, 4], next: 2 },
    { history: [2], next: 2 },
  ]);
  const other = await run(path.join(result.output, 'pipeline.yaml'), {
    sources: jsonl({ history: ['b'], next: 'new' }),
    output: newOutput(),
  });
  expect(await rowsOf(other.output)).toEqual([{ history: [4], next: 1 }]);
});
