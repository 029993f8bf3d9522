// The paths that only large data takes, made small by their limits.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textValues } from '../../../app/columns/builder.js';
import { codeRanges } from '../../../app/spill/code-ranges.js';
import { distinctValues } from '../../../app/spill/distinct-values.js';
import { lookUpRows } from '../../../app/spill/row-lookup.js';
import { Job } from '../../../app/system/job.js';
import { cellReader } from '../../../app/values/cell.js';

const job = new Job();
const column = (texts: (string | null)[]) => ({
  name: 't',
  dtype: 'string',
  levels: [],
  values: textValues(
    'string',
    texts.map((text) => text ?? ''),
  ),
  valid: texts.includes(null) ? Uint8Array.from(texts, (text) => Number(text !== null)) : undefined,
});
const textsOf = (own) =>
  Array.from({ length: own.values.length }, (_, row) => cellReader(own)(row));
const tableOf = (batches: (string | null)[][]) => ({
  columns: [{ name: 't', dtype: 'string', rank: 0 }],
  splitRows: new Map([['train', batches.flat().length]]),
  batches: () => batches.map((texts) => ({ rows: texts.length, columns: [column(texts)] })),
});
const batchesOf = (item) =>
  fc.array(fc.array(item, { minLength: 1, maxLength: 40, size: 'max' }), { minLength: 1 });
const texts = batchesOf(fc.option(fc.string({ unit: fc.constantFrom('a', 'b'), maxLength: 5 })));

test('values are numbered in order of first appearance, in memory and on disk', async () => {
  await fc.assert(
    fc.asyncProperty(texts, fc.constantFrom(0, 2 ** 20), async (batches, tableBytes) => {
      const all = batches.flat();
      const firsts = [...new Set(all)];
      const distinct = await distinctValues(tableOf(batches), ['t'], job, tableBytes);
      expect([...distinct.codesOf(0, all.length)]).toEqual(all.map((text) => firsts.indexOf(text)));
      expect(distinct.count).toBe(firsts.length);
      distinct.close();
    }),
    { numRuns: 60 },
  );
});

test("ranges rise, and hold all of their codes' rows in the order in which they came", async () => {
  const code = fc.oneof(fc.nat(20), fc.nat(10 ** 6 - 1));
  await fc.assert(
    fc.asyncProperty(
      batchesOf(code),
      fc.constantFrom(4, 64, 2 ** 20),
      async (batches, rangeBytes) => {
        const named = batches.map((codes, batch) =>
          codes.map((own, row) => [own, `${batch}.${row}`]),
        );
        const coded = () =>
          named.map((rows) => ({
            codes: Int32Array.from(rows, ([own]) => own),
            columns: [column(rows.map(([, name]) => name))],
          }));
        let [end, count] = [0, 0];
        for await (const { low, high, codes, columns } of codeRanges(coded, 0, 10 ** 6, {
          job,
          rangeBytes,
        })) {
          expect(low).toBeGreaterThanOrEqual(end);
          expect(textsOf(columns[0]).map((name, row) => [codes[row], name])).toEqual(
            named.flat().filter(([own]) => own >= low && own < high),
          );
          [end, count] = [high, count + codes.length];
        }
        expect(count).toBe(batches.flat().length);
      },
    ),
    { numRuns: 40 },
  );
});

test('rows are looked up alike in a table of one block or of many', async () => {
  const takes = batchesOf(fc.nat());
  await fc.assert(
    fc.asyncProperty(
      texts,
      takes,
      fc.constantFrom(64, 2 ** 20),
      async (batches, wanted, blockBytes) => {
        const all = batches.flat();
        const rows = Int32Array.from(wanted.flat(), (row) => row % all.length);
        const requests = {
          count: rows.length,
          rowsOf: (first, count) => rows.slice(first, first + count),
        };
        const lookup = await lookUpRows(tableOf(batches), requests, job, blockBytes);
        const found = [];
        for (const { length } of wanted)
          found.push(...textsOf((await lookup.take(found.length, length))[0]));
        lookup.close();
        expect(found).toEqual(Array.from(rows, (row) => all[row]));
      },
    ),
    { numRuns: 40 },
  );
});
