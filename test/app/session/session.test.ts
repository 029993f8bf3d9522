import { appendFileSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { RowFilter } from '../../../app/config/advice.js';
import { toDraft, toSettings, type Draft } from '../../../app/config/draft.js';
import { STRATEGIES } from '../../../app/config/values.js';
import { convert, HemlineError, type Settings } from '../../../app/index.js';
import type { Update } from '../../../app/session/api.js';
import { openSession } from '../../../app/session/session.js';
import { dedupe } from '../../../app/steps/rows/dedupe.js';
import { FileBytes } from '../../../app/system/file-bytes.js';
import { arbitraryLayout, arbitraryRows } from '../../support/arbitrary.js';
import { newOutput, rowsOf, shardBytes } from '../../support/calls.js';
import { fileOf, jsonl, manyLines } from '../../support/files.js';
import { png } from '../../support/images.js';

function opened(sources: string, settings: Settings = {}) {
  const session = openSession();
  onTestFinished(() => session.release(null, {}));
  const draft = toDraft({ sources, output: newOutput(), engine: 'native', ...settings });
  const read = (
    changes: Partial<Draft> = {},
    onUpdate: (update: Update<'read'>) => unknown = () => {},
  ) => session.read({ draft: { ...draft, ...changes } }, { onUpdate });
  return { session, draft, read };
}

describe('reading', () => {
  test('the sizes of images are reported before any is decoded', async () => {
    const cut = (await png(300, 200)).subarray(0, 200);
    const updates: Update<'read'>[] = [];
    const reading = opened(fileOf('a.png', cut)).read({}, (update) => updates.push(update));
    await expect(reading).rejects.toThrow('cut short');
    const [image] = updates.findLast((update) => update.overview)!.overview!.profile.columns;
    expect(image.lengths.map(({ max }) => max)).toEqual([200, 300]);
  });

  test('columns and rows are reported before the file has been read', async () => {
    const { text, count } = manyLines('{"x":[1,2,3]}');
    const updates: Update<'read'>[] = [];
    const whole = await opened(jsonl(text, { x: [0.5], y: 1 })).read({}, (update) =>
      updates.push(update),
    );
    const { overview, progress } = updates.find((update) => update.overview)!;
    expect(progress.done).toBeLessThan(progress.total);
    expect(overview!.profile.rows).toBeLessThan(count);
    expect(overview!.profile.columns).toMatchObject([{ dtype: 'int64', shape: [3] }]);
    expect(overview!.firstRows!.rows[0].cells).toEqual([{ text: '[1, 2, 3]', shape: [3] }]);
    expect(whole.profile.columns).toMatchObject([
      { dtype: 'float32', shape: [null] },
      { name: 'y' },
    ]);
  });

  test('editing the last step neither reads the file nor runs the other steps again', async () => {
    const [opens, dedupes] = [vi.spyOn(FileBytes, 'open'), vi.spyOn(dedupe, 'prepare')];
    onTestFinished(() => void vi.restoreAllMocks());
    const { session, draft, read } = opened(jsonl({ x: [1] }, { x: [1] }, { x: [1, 2] }));
    await read({ steps: ['dedupe', 'filter: len(x) > 0'] });
    const steps = ['dedupe', 'filter: len(x) > 1'];
    expect((await read({ steps })).profile.rows).toBe(1);
    const result = await session.convert({ draft: { ...draft, steps } }, {});
    expect(dedupes).toHaveBeenCalledTimes(1);
    expect((await read({ steps: ['explode: x', 'filter: x > 0'] })).profile.rows).toBe(4);
    expect(opens).toHaveBeenCalledTimes(1);

    const fresh = await convert({ ...toSettings(draft), steps, output: newOutput() });
    expect(shardBytes(result)).toEqual(shardBytes(fresh));
    expect(result.ledger).toEqual(fresh.ledger);
  });

  test('the file is parsed once for leaving out a column, planning and converting', async () => {
    const opens = vi.spyOn(FileBytes, 'open');
    onTestFinished(() => opens.mockRestore());
    const { session, draft, read } = opened(
      jsonl({ x: [1], y: 37.774929501 }, { x: [1, 2], y: 1 }),
    );
    await read();
    const narrowed = await read({ columns: ['x'] });
    await session.assess({ draft }, {});
    const result = await session.convert({ draft }, {});
    expect(opens).toHaveBeenCalledTimes(1);
    expect(narrowed).toMatchObject({ notices: [], firstRows: { columns: ['x'] } });

    const fresh = await convert({ ...toSettings(draft), output: newOutput() });
    expect(shardBytes(result)).toEqual(shardBytes(fresh));
    expect(result.notices).toEqual(fresh.notices);
    expect(result.notices).toHaveLength(1);
  });

  test('a row that was skipped for a column comes back when that is left out', async () => {
    const { read } = opened(jsonl({ x: [1], y: 1 }, { x: [2], y: [] }), { badRows: 'skip' });
    expect((await read()).profile.rows).toBe(1);
    expect(await read({ columns: ['x'] })).toMatchObject({ profile: { rows: 2 }, leftOut: ['y'] });
  });

  test('a file that has changed is read again, even at the same size', async () => {
    const file = jsonl({ x: [1] }, { x: [2, 3] });
    const { session, draft, read } = opened(file);
    await read();
    writeFileSync(file, readFileSync(file, 'utf8').replace('1', '7'));
    utimesSync(file, 1, 1);
    expect(await rowsOf((await session.convert({ draft }, {})).output)).toEqual([
      { x: [7] },
      { x: [2, 3] },
    ]);
    appendFileSync(file, '{"x":[]}\n');
    expect((await read()).profile.rows).toBe(3);
  });

  test('a cell of millions of values, or one long string, gives a short text', async () => {
    const { read } = opened(jsonl({ x: Array(2e6).fill(1), text: 'é'.repeat(1e5) }));
    const [list, text] = (await read()).firstRows!.rows[0].cells;
    expect(list).toEqual({ text: `[${'1, '.repeat(27)}…]`, shape: [2e6] });
    expect(text.text).toBe(`"${'é'.repeat(200)}…`);
  });
});

describe('the rows behind a bar or a warning', () => {
  const source = () =>
    jsonl(
      { x: [1, 2, 3], j: [[1], [1, 2]], f: 0.1 },
      { x: [], j: [[1, 2, 3]], f: 37.774929501 },
      '{"x":[1,null],"j":[[]],"f":NaN}',
      { x: [1, 2, 3, 4, 5], j: [[1], [1]], f: 0.10000000149011612 },
      { x: 'oops' },
    );
  const span = (column: string, axis: number, from: number, to: number) => ({
    column,
    axis,
    from,
    to,
  });
  test.each<[RowFilter, Settings, number[]]>([
    [{ kind: 'longest', spans: [span('x', 0, 2, 3)] }, {}, [1, 3]],
    [{ kind: 'longest', spans: [span('j', 0, 2, 2), span('j', 1, 1, 1)] }, {}, [4]],
    [{ kind: 'lists', span: span('j', 1, 1, 1) }, {}, [1, 4]],
    [{ kind: 'nulls', column: 'x' }, {}, [3]],
    [{ kind: 'empty', column: 'j' }, {}, [3]],
    [{ kind: 'not-finite', column: 'f' }, {}, [3]],
    [{ kind: 'rounded', column: 'f' }, {}, [2]],
    [{ kind: 'skipped' }, {}, [5]],
    [{ kind: 'cut' }, { length: { x: 2 }, overflow: 'keep-end' }, [1, 4]],
    [{ kind: 'dropped' }, { length: { x: 4 }, overflow: 'drop', nulls: 'drop' }, [3, 4]],
    [{ kind: 'divided' }, { length: { x: 4 }, overflow: 'split' }, [4]],
  ])('%j', async (filter, settings, lines) => {
    const { session, draft } = opened(source(), { badRows: 'skip', nulls: 'fill', ...settings });
    const { rows, total } = await session.rows({ draft, filter, start: 0 }, {});
    expect(rows.map(({ place }) => Number(/line (\d+)$/.exec(place)![1]))).toEqual(lines);
    expect(total).toBe(lines.length);
  });

  test('text among numbers', async () => {
    const { session, draft, read } = opened(fileOf('a.csv', 'n,m\n1,1\n2,2\nNA,3\n4,4\n'));
    const [{ rows: filter }] = (await read()).notices;
    const { rows } = await session.rows({ draft, filter: filter!, start: 0 }, {});
    expect(rows).toMatchObject([{ place: 'line 4' }]);
  });

  test('a page may lie across batches', async () => {
    const { text, count } = manyLines('{"x":[1,2,3]}');
    const { session, draft } = opened(jsonl({ x: [] }, `${text}{"x":[]}`));
    const { rows } = await session.rows(
      { draft, filter: { kind: 'empty', column: 'x' }, start: 0 },
      {},
    );
    expect(rows.map(({ place }) => place)).toEqual(['line 1', `line ${count + 2}`]);
    const end = await session.rows({ draft, filter: { kind: 'all' }, start: count }, {});
    expect(end).toMatchObject({ total: count + 2, rows: [{}, { cells: [{ text: '[]' }] }] });
  });
});

test('the heat map counts rows by both lengths', async () => {
  const { session, draft } = opened(
    jsonl({ a: [1], b: [1, 2] }, { a: [1], b: [1, 2] }, { a: [1, 2], b: [1] }),
  );
  const spans = (column: string) => [1, 2].map((from) => ({ column, axis: 0, from, to: from }));
  expect(await session.joint({ draft, x: spans('a'), y: spans('b') }, {})).toEqual([
    [0, 2],
    [1, 0],
  ]);
});

test('the drawn batch is the one that is written, and what it shows as cut is what the ledger counts', async () => {
  let drawn = 0;
  await fc.assert(
    fc.asyncProperty(arbitraryRows, arbitraryLayout, async (rows, settings) => {
      const { session, draft } = opened(jsonl(...rows), { ...settings, buckets: undefined });
      const result = await Promise.resolve(session.convert({ draft }, {})).catch((error) => {
        if (!(error instanceof HemlineError)) throw error;
      });
      if (!result) return;
      const written = await rowsOf(result.output, { padded: true });
      for (const [index, { name, shape }] of result.plan.columns.entries()) {
        if (shape.at(-1) !== null) continue;
        const picture = await session.batch(
          { draft, column: name, bucket: 0, size: 256, index: 0 },
          {},
        );
        const lines = picture.records.flatMap((record) => record.lines);
        const cells = lines
          .filter(({ outcome }) => outcome !== 'cut')
          .flatMap(({ texts, kept }) => {
            const padding = Array(picture.width! - kept).fill(picture.padText);
            return picture.padSide === 'left' ? [...padding, ...texts] : [...texts, ...padding];
          });
        expect(cells.map(Number)).toEqual(written.flatMap((row) => [row[name]].flat(3)));
        const cut = lines.map(
          ({ before, after, kept, outcome }) => before + after + (outcome === 'cut' ? kept : 0),
        );
        expect(cut.reduce((sum, count) => sum + count, 0)).toBe(result.ledger.columns[index].cut);
        drawn++;
      }
    }),
    { numRuns: 120 },
  );
  expect(drawn).toBeGreaterThan(60);
});

test('the estimated sizes are within a tenth of those written', async () => {
  const row = (at: number) => {
    const length = 1 + ((at * 37) % 60);
    const times = <Item>(count: number, item: (index: number) => Item) =>
      Array.from({ length: count }, (_, index) => item(index));
    return {
      ids: times(length, (index) => (index * at * 131) % 30_000),
      words: times(length, (index) => 'abcdefghij'.slice(index % 9)),
      frames: times(1 + (at % 11), () => times(8, () => 0.5)),
      matrix: times(1 + (at % 7), () => times(1 + (at % 13), () => 300)),
      jagged: times(1 + (at % 5), (index) => times((at + index) % 9, () => -1)),
      label: at % 2,
    };
  };
  const source = jsonl(...Array.from({ length: 300 }, (_, at) => row(at)));
  for (const column of Object.keys(row(0))) {
    const { session, draft } = opened(source, {
      columns: [column],
      padValue: column === 'ids' ? -100 : undefined,
    });
    const { outcomes } = await session.assess({ draft }, {});
    for (const strategy of STRATEGIES.filter((name) => outcomes[name].plan)) {
      const own = { ...draft, strategy, output: path.join(draft.output!, strategy) };
      const { shards } = await session.convert({ draft: own }, {});
      const ratio =
        (outcomes[strategy] as { sizeBytes: number }).sizeBytes /
        shards.reduce((sum, { bytes }) => sum + bytes, 0);
      expect(Math.abs(ratio - 1), `${column} under ${strategy}: ${ratio}`).toBeLessThan(0.1);
    }
  }
});

test('the drawn packs are those that are written, with the place of each segment', async () => {
  const rows = Array.from({ length: 40 }, (_, at) => ({
    x: Array(1 + ((at * 7) % 9)).fill(at + 1),
  }));
  const { session, draft } = opened(jsonl(...rows), {
    strategy: 'pack',
    split: { test: 0.25, train: 0.75 },
    seed: 4,
  });
  const { output, plan } = await session.convert({ draft }, {});
  const packs = (await rowsOf(output, { padded: true }))
    .slice(plan.splits[0].records[0] + 4)
    .slice(0, 4);
  const { records } = await session.batch({ draft, column: 'x', bucket: 0, size: 4, index: 1 }, {});
  expect(
    records.map(({ lines: [{ segments }] }) =>
      segments!.flatMap(({ length, place }) => Array(length).fill(Number(place.slice(5)))),
    ),
  ).toEqual(packs.map(({ x }) => (x as number[]).filter(Boolean)));
  expect((await session.assess({ draft }, {})).outcomes.pack.plan!.records).toBe(plan.records);
});
