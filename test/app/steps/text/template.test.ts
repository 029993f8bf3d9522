import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

const filled = async (row: object, text: string, more = {}) =>
  (await rowsOf(jsonl(row), { steps: [{ template: { into: 'a', text, ...more } }] }))[0].a;

test('names stand for their values, which are never read as templates', async () => {
  const row = { a: '{n} $&', n: 0.5, b: { 'c d': true } };
  expect(await filled(row, '{{{a}}}\n{n}{b/c d}')).toBe('{{n} $&}\n0.5true');
});

test('a null is a bad row, unless it is given a text', async () => {
  await expect(filled({ x: null }, '{x}')).rejects.toThrow(/line 1: "x" is null.*"null": ""/);
  expect(await filled({ x: null }, '<{x}>', { null: '' })).toBe('<>');
});

test.each([
  ['{y}', 'there is no column "y"'],
  ['{x', 'a brace has no partner'],
  ['{x}', 'holds lists of int64'],
])('%s is refused', async (text, message) => {
  await expect(filled({ x: [1] }, text)).rejects.toThrow(message);
});
