import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { toDraft, toSettings, withFix } from '../../../app/config/draft.js';
import { convert, type Converted, type Settings } from '../../../app/index.js';
import type { Overview, RowsAt, Update } from '../../../app/session/api.js';
import { openSession } from '../../../app/session/session.js';
import { STEP_KINDS } from '../../../app/steps/list.js';
import { FileBytes } from '../../../app/system/file-bytes.js';
import * as space from '../../../app/system/free-space.js';
import { newOutput, shardBytes } from '../../support/calls.js';
import { fileOf, jsonl, wav } from '../../support/files.js';
import { png } from '../../support/images.js';
import { letterTokenizer } from '../../support/tokenizers.js';

function opened(sources: string, settings: Settings = {}) {
  const session = openSession();
  const ran: string[] = [];
  for (const kind of STEP_KINDS.filter((own) => 'prepare' in own)) {
    const prepare = kind.prepare!.bind(kind);
    vi.spyOn(kind, 'prepare').mockImplementation(
      (...given) => (ran.push(kind.name), prepare(...given)),
    );
  }
  onTestFinished(() => {
    void session.release(null, {});
    vi.restoreAllMocks();
  });
  const draftOf = (steps: string[]) =>
    toDraft({ sources, engine: 'native', output: newOutput(), ...settings, steps });
  const read = (steps: string[], onUpdate: (update: Update<'read'>) => unknown = () => {}) =>
    session.read({ draft: draftOf(steps) }, { onUpdate });
  return {
    session,
    draftOf,
    read,
    /** The kinds that run when the list becomes this one. */
    runBy: async (steps: string[]) => {
      ran.length = 0;
      await read(steps);
      return ran.join(' ');
    },
    listed: async (steps: string[], at: RowsAt, kind: 'all' | 'skipped' = 'all') => {
      const { rows } = await session.rows(
        { draft: draftOf(steps), filter: { kind }, start: 0, at },
        {},
      );
      return rows.map(({ place, cells }) => `${place.replace(/.*line /, '')}: ${cells[0].text}`);
    },
  };
}

const LISTS = [[1], [1], [], [2, 3], [4, 5, 6]].map((x) => ({ x }));

describe('an edit', () => {
  const steps = ['dedupe', 'filter: len(x) < 3', 'explode: x', 'derive: {y: x * 2}'];

  test('runs only its step and the later ones, and reads no file', async () => {
    const opens = vi.spyOn(FileBytes, 'open');
    const { runBy } = opened(jsonl(...LISTS));
    expect(await runBy(steps)).toBe('dedupe filter explode derive');
    expect(await runBy([...steps, 'filter: y > 2'])).toBe('filter');
    expect(await runBy(steps.with(2, 'explode: {columns: x}').with(3, 'derive: {y: x}'))).toBe(
      'derive',
    );
    expect(await runBy(steps.with(1, 'filter: len(x) < 4'))).toBe('filter explode derive');
    expect(await runBy(steps.with(1, 'filter: len(x) < 4').slice(0, 3))).toBe('');
    expect(opens).toHaveBeenCalledTimes(1);
  });

  test('that is stopped or fails leaves the rows before it at hand', async () => {
    const { read, runBy } = opened(jsonl(...LISTS));
    await read(steps);
    await expect(read(['filter: len(x) > 0', 'filter: len(x) > 9'])).rejects.toThrow('leaves none');
    expect(await runBy(steps)).toBe('');
    const stopped = read(['filter: len(x) > 1', 'explode: x']).catch((error: Error) => error.name);
    expect(await runBy(steps)).toBe('');
    expect(await stopped).toBe('AbortError');
  });

  test('runs the earlier steps again where the disk had no room for their rows', async () => {
    const { runBy } = opened(jsonl(...LISTS));
    vi.spyOn(space, 'freeBytes').mockReturnValueOnce(100).mockReturnValue(49);
    await runBy(steps);
    expect(await runBy(steps.with(3, 'derive: {y: x}'))).toBe('dedupe filter explode derive');
  });

  const tagged = Array.from({ length: 20 }, (_, at) => ({
    words: ['ab', 'c'],
    tags: ['B', at % 3 ? 'O' : 'I'],
    user: at % 10,
    n: at * at,
    gap: at % 4 ? 1 : null,
  }));
  const tokenize = () => `tokenize: {path: ${letterTokenizer()}, column: words}`;
  const shares = { split: { train: 0.5, test: 0.5 }, nulls: 'fill' } as const;
  test.each<[string, Settings, string[], () => string]>([
    ['a tokenizer makes a vocabulary one of tags', { nulls: 'fill' }, ['vocab: tags'], tokenize],
    ['a column with nulls is left out', { nulls: 'drop' }, ['normalize: n'], () => 'select: [n]'],
    ['the shares are drawn later', shares, ['explode: [words, tags]'], () => 'sequence: user'],
  ])('also runs an earlier step where %s', async (_, settings, first, later) => {
    const { session, draftOf, read, runBy } = opened(jsonl(...tagged), settings);
    await read(first);
    const all = [...first, later()];
    const draft = draftOf(all);
    expect(await runBy(all)).toContain(first[0].split(':')[0]);
    const result = await session.convert({ draft }, {});
    const fresh = await convert({ ...toSettings(draft), output: newOutput() });
    expect(shardBytes(result)).toEqual(shardBytes(fresh));
    expect([result.ledger, result.notices]).toEqual([fresh.ledger, fresh.notices]);
  });

  test('of nulls makes normalize learn again, without the rows that are dropped', async () => {
    const { session, draftOf, read } = opened(jsonl({ n: 1, gap: 1 }, { n: 3, gap: 1 }, { n: 11 }));
    const meanIn = ({ steps: results }: Overview) => results![0].chosen.get('mean');
    expect(meanIn(await read(['normalize: n']))).toBe('5');
    const draft = { ...draftOf(['normalize: n']), nulls: 'drop' } as const;
    expect(meanIn(await session.read({ draft }, {}))).toBe('2');
  });

  test('gives what a new job gives, whatever edits came before', async () => {
    const source = jsonl(
      ...Array.from({ length: 60 }, (_, at) => ({
        user: at % 12,
        item: `i${at % 7}`,
        x: at % 9 ? at / 8 : null,
        n: at % 5,
      })),
    );
    const pool = [
      'filter: user != 3',
      'dedupe: [user, item]',
      'sequence: user',
      'vocab: item',
      'fill: x',
      'normalize: n',
      'window: {size: 2, short: drop}',
      'select: [user, n, item]',
      'derive: {y: user / 2}',
      'mix: {by: user, weights: equal}',
    ];
    const settings = fc.record(
      {
        split: fc.constant({ train: 0.75, test: 0.25 }),
        label: fc.constant('user'),
        dtype: fc.constant({ n: 'float64' } as const),
        transform: fc.constant({ user: 'vocab' }),
        nulls: fc.constantFrom('drop', 'fill'),
      },
      { requiredKeys: ['nulls'] },
    );
    const outcomeOf = (job: Converted | Promise<Converted>) =>
      Promise.resolve(job).then(
        (result) => [shardBytes(result), result.ledger, result.notices.toSorted()],
        (error: Error) => error.message,
      );
    let converted = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.shuffledSubarray(pool, { minLength: 2, maxLength: 4 }),
        fc.constantFrom(...pool),
        fc.nat(3),
        settings,
        async (all, other, at, own) => {
          const session = openSession();
          const draftOf = (list: string[]) =>
            toDraft({
              sources: source,
              engine: 'native',
              output: newOutput(),
              ...own,
              steps: list,
            });
          const draft = draftOf(all);
          for (const before of [draftOf(all.toSpliced(at, 1, other)), draft])
            await Promise.allSettled([session.read({ draft: before }, {})]);
          const outcome = await outcomeOf(session.convert({ draft }, {}));
          await session.release(null, {});
          expect(outcome).toEqual(
            await outcomeOf(convert({ ...toSettings(draft), output: newOutput() })),
          );
          converted += Number(Array.isArray(outcome));
        },
      ),
      { numRuns: 30 },
    );
    expect(converted).toBeGreaterThan(0);
  });

  test.each([
    ['a setting', 'window: {size: x}'],
    ['a name', 'explode: nothing'],
    ['a file', 'vocab: {column: x, path: none.txt}'],
    ['a row', 'window: {size: 3}'],
    ['its result', 'filter: len(x) > 9'],
  ])('that fails on %s says which step failed', async (_, wrong) => {
    const { read } = opened(jsonl(...LISTS));
    await expect(read(['dedupe', wrong, 'dedupe'])).rejects.toMatchObject({ step: 1 });
  });

  test('blames no step for a file that cannot be read', async () => {
    const { read } = opened(jsonl(...LISTS, '{'));
    await expect(read(['dedupe'])).rejects.toMatchObject({ name: 'DataError', step: undefined });
  });

  test.each<Settings>([{ length: { x: 2, y: 3 } }, { padValue: { x: 7 } }, { bucketBy: 'x' }])(
    'that takes away the column of %j keeps its rows, and offers to forget only that',
    async (setting) => {
      const source = jsonl({ x: [1], y: [1, 2] }, { x: [1, 2], y: [3] });
      const own = { strategy: 'bucket', columns: ['x', 'y'], dtype: { y: 'int32' } } as const;
      const { session, draftOf, read } = opened(source, { ...own, ...setting });
      expect((await read(['rename: {x: z}'])).profile.rows).toBe(2);
      const draft = draftOf(['rename: {x: z}']);
      await expect(session.convert({ draft }, {})).rejects.toThrow('no column "x"');
      const { problem } = (await session.assess({ draft }, {})).outcomes.bucket;
      const mended = withFix(draft, problem!.fixes[0]);
      expect((await session.assess({ draft: mended }, {})).outcomes.bucket.plan).toBeDefined();
      expect([mended.dtype, mended.length.named.get('y')]).toEqual([
        draft.dtype,
        draft.length.named.get('y'),
      ]);
    },
  );

  test('after an image step opens no image again', async () => {
    const { read, runBy } = opened(fileOf('a.png', await png(30, 20)));
    await read(['image: image']);
    expect(await runBy(['image: image', 'derive: {n: 1}'])).toBe('derive');
  });

  test('after a tokenizer does not run that again', async () => {
    const { read, runBy } = opened(jsonl({ words: 'ab', label: 'x' }, { words: 'c', label: 'y' }));
    const first = tokenize();
    await read([first]);
    expect(await runBy([first, 'vocab: label', 'concat: {column: words, length: 2}'])).toBe(
      'vocab concat',
    );
  });
});

describe('a chosen step', () => {
  const steps = ['dedupe', 'filter: len(x) < 3', 'explode: x'];

  test('has its own rows and lengths, and lists those that it removed', async () => {
    const { session, draftOf, read, listed } = opened(jsonl(...LISTS));
    await read(steps);
    const { profile } = await session.overviewAt({ draft: draftOf(steps), at: { after: 2 } }, {});
    expect(profile.columns[0].lengths[0].histogram).toEqual([
      [0, 1],
      [1, 1],
      [2, 1],
    ]);
    expect(await listed(steps, { after: 0 })).toHaveLength(5);
    expect(await listed(steps, { after: 2 })).toEqual(['1: [1]', '3: []', '4: [2, 3]']);
    expect(await listed(steps, { after: 1, isRemoved: true })).toEqual(['2: [1]']);
    expect(await listed(steps, { after: 2, isRemoved: true })).toEqual(['5: [4, 5, 6]']);
    expect(await listed(steps, { after: 3, isRemoved: true })).toEqual(['3: []']);
  });

  test('shows the column that it changed, however many come before that', async () => {
    const row = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`c${at}`, 'a']));
    const { session, draftOf } = opened(jsonl(row));
    const at = { after: 1 };
    const shown = await session.overviewAt({ draft: draftOf(['vocab: c49', 'dedupe']), at }, {});
    expect(shown.steps![0].changed).toEqual(['c49']);
    expect(shown.firstRows!.columns).toContain('c49');
  });

  test('lists the rows that mix left out', async () => {
    const rows = Array.from({ length: 8 }, (_, at) => ({ kind: at < 7 ? 'a' : 'b' }));
    const { listed } = opened(jsonl(...rows));
    const removed = await listed(['mix: {by: kind, weights: equal}'], {
      after: 1,
      isRemoved: true,
    });
    expect(removed.map((row) => row.slice(3))).toEqual(['"a"', '"a"', '"a"']);
  });

  test('lists its own bad rows, and no others', async () => {
    const source = jsonl({ a: '1', b: '1' }, '{', { a: '1', b: 'x' }, { a: 'y', b: '1' });
    const { listed } = opened(source, { badRows: 'skip' });
    const both = ['a', 'b'].map((name) => `separate: {column: ${name}, dtype: int32}`);
    expect(await listed(both, { after: 1 }, 'skipped')).toEqual([expect.stringMatching(/^4: /)]);
    expect(await listed(both, { after: 2 }, 'skipped')).toEqual([expect.stringMatching(/^3: /)]);
  });

  test.each(['explode: nothing', 'no-such-kind', 'vocab: {column: x, path: none.txt}'])(
    'shows its rows although %s follows',
    async (wrong) => {
      const { read, listed } = opened(jsonl(...LISTS));
      await expect(read(['dedupe', wrong])).rejects.toThrow(/step 2|none.txt/);
      expect(await listed(['dedupe', wrong], { after: 1 })).toHaveLength(4);
    },
  );

  test('shows token ids as text after they have been joined and renamed', async () => {
    const { session, draftOf } = opened(jsonl({ text: 'ab' }, { text: 'cd' }));
    const draft = draftOf([
      `tokenize: {path: ${letterTokenizer()}, column: text}`,
      'concat: {column: text, length: 64}',
      'rename: {text: ids}',
      'select: ids',
    ]);
    const { rows } = await session.rows(
      { draft, filter: { kind: 'all' }, start: 0, asText: true, at: { after: 3 } },
      {},
    );
    expect(rows[0].cells[0].parts![0].text).toMatch(/ab.*cd/);
  });
});

test('on large data a sample comes first, and small data has none', async () => {
  const line = (at: number) => `${at % 4},${'x'.repeat(200)}\n`;
  const rows = 48_000;
  const { read, session, draftOf } = opened(
    fileOf('a.csv', `n,text\n${Array.from({ length: rows }, (_, at) => line(at)).join('')}`),
  );
  const updates: Update<'read'>[] = [];
  const steps = ['filter: n > 0', 'filter: n > 1'];
  const whole = await read(steps, (update) => updates.push(update));
  const [sample, ...others] = updates.flatMap(({ overview }) => overview ?? []);
  expect(others).toEqual([]);
  expect(sample.sampleRows).toBeLessThanOrEqual(20_000);
  expect(Math.abs(sample.profile.rows - sample.sampleRows! / 2)).toBeLessThanOrEqual(1);
  expect([whole.sampleRows, whole.profile.rows]).toEqual([undefined, rows / 2]);
  const between = await session.overviewAt(
    { draft: draftOf(steps), at: { after: 1, isSample: true } },
    {},
  );
  expect(between.profile.rows).toBe(sample.steps![0].ledger.rowsOut);

  const small: unknown[] = [];
  await session.read(
    { draft: toDraft({ sources: jsonl(...LISTS), steps: ['dedupe'] }) },
    { onUpdate: ({ overview }) => small.push(overview?.sampleRows) },
  );
  expect(small.filter(Boolean)).toEqual([]);
});

describe('a chart in a cell', () => {
  const cellsOf = async (source: string, steps: string[] = []) =>
    (await opened(source).read(steps)).firstRows!.rows[0].cells;

  test('is a line through the numbers, with gaps, and is not made of ids', async () => {
    const [floats, ids] = await cellsOf(jsonl({ x: [0.5, null, 2.5, 1.5], ids: [1, 2, 3] }));
    expect(floats.chart).toEqual({
      kind: 'lines',
      features: 1,
      series: [Uint8Array.of(1, 0, 255, 128)],
    });
    expect(ids.chart).toBeUndefined();
  });

  test('has a line for each stacked feature, and none for what vocab made', async () => {
    const table = fileOf('a.csv', 'a,b,item\n1,9,x\n2,5,y\n3,1,x\n');
    const [x, item] = await cellsOf(table, [
      'sequence',
      'stack: {into: x, columns: [a, b]}',
      'vocab: item',
    ]);
    expect(x.chart!.series).toEqual([Uint8Array.of(1, 128, 255), Uint8Array.of(255, 128, 1)]);
    expect(item.chart).toBeUndefined();
  });

  test('is a picture of log-mel frames, and stays small for a long clip', async () => {
    const clip = fileOf('a.wav', wav(32_000));
    const [frames] = await cellsOf(clip, ['log-mel: audio']);
    expect(frames.chart).toMatchObject({ kind: 'picture', features: 80 });
    expect(frames.chart!.series.map(({ length }) => length)).toEqual(Array(40).fill(64));
  });
});
