// Input past a limit is refused in a real process, with its memory capped where the system can do that.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { convert, plan } from '../../app/index.js';
import { CLI } from '../environment.js';
import { newOutput } from '../support/calls.js';
import { fileOf, jsonl } from '../support/files.js';

const CAPPED =
  process.platform === 'linux' ? ['sh', '-c', 'ulimit -d 1048576 && exec "$@"', 'sh'] : [];

function refusalOf(source: string): string {
  const output = newOutput();
  const [program, ...args] = [
    ...CAPPED,
    process.execPath,
    CLI,
    'convert',
    source,
    '-o',
    output,
    '--threads',
    '2',
  ];
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  expect([status, existsSync(output)], stderr).toEqual([1, false]);
  return stderr;
}

const names = (count: number) => Array.from({ length: count }, (_, at) => `c${at}`);

test.each([
  ['a.jsonl', '{"x":[1]}\n{"x":[', '1,', 2],
  ['a.json', '[{"x":[1]},{"x":[', '1,', 1],
  ['a.csv', 'a,b\n1,2\n3,"[', '1,', 3],
  ['cells.csv', '', '1,', 1],
  ['quote.csv', `a,b\n${'1,2\n'.repeat(20_000)}3,"x\n`, '1,2\n', 20_002],
  ['a.txt', 'one\n', 'word ', 2],
])('a row over 256 MiB in %s', (name, start, unit, line) => {
  const file = fileOf(name, start);
  onTestFinished(() => rmSync(file));
  appendFileSync(file, Buffer.alloc(2 ** 28 + 2 ** 20, unit));
  expect(refusalOf(file)).toContain(`${name} line ${line}: this row is over the limit of 256 MiB`);
});

test.each<[string, () => string, RegExp]>([
  ['lists.jsonl', () => `{"x":${'['.repeat(17)}1${']'.repeat(17)}}`, /line 1: .*16/],
  ['deep.jsonl', () => `{"x":${'['.repeat(1e6)}${']'.repeat(1e6)}}`, /line 1: /],
  ['objects.jsonl', () => `${'{"x":'.repeat(100)}1${'}'.repeat(100)}`, /line 1: .*64/],
  ['deep.py', () => '('.repeat(1e6), /line 1: /],
  ['string.py', () => `[([1], 0), ([2], '${'word '.repeat(4e6)}')]`, /line 1: .*limit of 16 MiB/],
  [
    'wide.jsonl',
    () => JSON.stringify(Object.fromEntries(names(1e6).map((name) => [name, 1]))),
    /line 1: .*10,?000/,
  ],
  ['wide.csv', () => `${names(1e6).join()}\n${'1,'.repeat(1e6 - 1)}1\n`, /line 1: .*columns/],
  [
    'keys.jsonl',
    () =>
      names(12_000)
        .map((name) => `{"${name}":"${'x'.repeat(2000)}"}\n`)
        .join(''),
    /over 10,000 columns/,
  ],
  [
    'cells.jsonl',
    () => `{"m":[[${'1,'.repeat(19_999)}1]]}\n{"m":[${'[1],'.repeat(19_999)}[1]]}`,
    /20,000 x 20,000.*limit of 134,217,728 cells/,
  ],
])('%s', (name, text, message) => {
  expect(refusalOf(fileOf(name, text()))).toMatch(message);
});

test('one row of a million values among short ones brings a warning and a better plan', async () => {
  const sources = jsonl('{"x":[1,2]}\n'.repeat(999).trim(), { x: Array(1e6).fill(1) });
  expect((await plan({ sources })).notices).toEqual([
    expect.stringMatching(
      /line 1000: "x" has length 1,000,000, where 95% of rows have at most 2\..* 998,998,002 pad cells.*--strategy bucket, 100\.00%/,
    ),
  ]);
  expect((await plan({ sources, strategy: 'bucket' })).notices).toEqual([]);
});

test('a job that the disk cannot hold is refused before it writes', async () => {
  const output = newOutput();
  const sources = jsonl('{"x":[1,2]}\n'.repeat(1e6).trim());
  await expect(convert({ sources, output, length: 1e8, padValue: -1 })).rejects.toThrow(
    /would take 1000\.0 TB or more, and its disk has .* free\. 100\.00% of it is padding: choose --strategy bucket/,
  );
  expect(existsSync(output)).toBe(false);
});
