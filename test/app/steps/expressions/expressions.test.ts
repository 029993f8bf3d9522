import { expect, test } from 'vitest';
import { UsageError } from '../../../../app/index.js';
import { rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

const source = jsonl(
  { id: 0, n: 7, f: 0.1, t: 'Été 😀', x: [3, 1, 4], m: { k: 1 }, big: 1, ok: true },
  { id: 1, n: -7, f: 2.5, t: 'a1b22', x: [], m: { k: 2 }, big: 1, ok: false },
  { id: 2, n: null, f: null, t: null, x: null, m: { k: 3 }, big: 1, ok: null },
  '{"id":3,"n":0,"f":-1,"t":"","x":[5,null],"m":{"k":4},"big":9007199254740993,"ok":true}',
);

async function passing(where: string) {
  return (await rowsOf(source, { steps: [{ filter: where }] })).map(({ id }) => id);
}

test.each([
  ['n > 0', [0]],
  ['n != 7', [1, 3]],
  ['not n == 7', [1, 2, 3]],
  ['n is null', [2]],
  ['x is not null', [0, 1, 3]],
  ['-7 <= n < 7', [1, 3]],
  ['1 + n * 2 == 15', [0]],
  ['n / 2 == 3.5', [0]],
  ['n // 2 == -4 and n % 2 == 1', [1]],
  ['1 // n is null', [2, 3]],
  ['id == 0 or id == 1 and n > 0', [0]],
  ['(id == 0 or id == 1) and n < 0', [1]],
  ['f == 0.1', [0]],
  ['big == 9007199254740993', [3]],
  ['big - 9007199254740992 == 1', [3]],
  ['ok', [0, 3]],
  ['`m/k` >= 4', [3]],
  ['n in [0, 7]', [0, 3]],
  ['n not in (7)', [1, 3]],
  ['t in ["", "other"]', [3]],
  ['"1b" in t', [1]],
  ['4 in x', [0]],
  ['len(x) == 0', [1]],
  ['len(t) == 5', [0, 1]],
  ['min(x) == 1 and max(x) == 4 and first(x) == 3 and last(x) == 4', [0]],
  ['max(x) == 5', [3]],
  ['max(x) is null', [1, 2]],
  ['first(diff(x)) == 0 and min(diff(x)) == -2', [0]],
  ['last(max(x) - x) == 0', [0]],
  ['max(x > 4)', [3]],
  ['0.09 < log1p(f) < 0.1', [0]],
  ['lower(t) == "été 😀"', [0]],
  [String.raw`replace(t, "(\d)+", "<\1$&>") == 'a<1$&>b<2$&>'`, [1]],
  ['count(ok) == 2', [0, 3]],
])('%s', async (where, ids) => {
  expect(await passing(where)).toEqual(ids);
});

test.each([
  ['n = 7', 'at character 3, not "=". To compare, write =='],
  ['n == null', 'write "is null"'],
  ['t == "a', 'Close the quote'],
  ['n >', 'ends where a value should follow'],
  ['n', 'must give one true or false'],
  ['x > 1', 'Take one value of the list'],
  ['t > 1', 'can be compared only with numbers'],
  ['t in [a, b]', 'there is no column "a"'],
  ['len(x, t) > 1', 'len takes 1 argument, not 2'],
  ['replace(t, "(", "") == ""', 'is not a regular expression'],
  ['process.exit(1)', 'there is no function "process.exit"'],
  ['constructor(n)', 'there is no function "constructor"'],
  [`${'('.repeat(5000)}n${')'.repeat(5000)} > 0`, 'over 200 operations deep'],
  [`n in [${'1,'.repeat(60_000)}]`, 'at most 100000 characters'],
])('a wrong expression is refused with its cause, %#', async (where, cause) => {
  const error = await passing(where).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain('step 1 (filter)');
  expect(error.message).toContain(cause);
});

test('lists of unequal length make a bad row', async () => {
  const uneven = jsonl({ a: [1], b: [0] }, { a: [1, 2], b: [0] });
  await expect(rowsOf(uneven, { steps: ['filter: min(a - b) > 0'] })).rejects.toThrow(
    'line 2: "a" has 2 items and "b" has 1',
  );
});
