import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { greatest, mean } from '../../../app/suggest/statistics.js';
import { bySplit } from '../../support/steps.js';
import { fileOf, folderOf } from '../../support/files.js';
import {
  draw,
  patternOf,
  firstJob,
  headers,
  shuffled,
  sorted,
  table,
  tableText,
  times,
  type FirstJob,
} from './first-job.js';

const day = (at: number) => new Date(Date.UTC(2021, 0, 1 + at)).toISOString().slice(0, 10);
const wave = (at: number, phase: number) => (Math.sin(at / 9 + phase) * 10 + phase).toFixed(3);

describe('an event log', () => {
  const histories = times(40, (user) =>
    times(8 + draw(20, user), (at) => 500 + draw(25, user, at)),
  );
  const events = histories.flatMap((items, user) =>
    items.map((item, at) => [user + 1, item, 1.6e9 + at * 9000 + draw(8000, user, at)]),
  );
  const wholeHistories = ({ examples }: FirstJob) =>
    patternOf(
      histories.map(
        (items, user) =>
          examples.find(([key, ids]) => key === user + 1 && ids.length === items.length)[1],
      ),
    );

  test.each(headers('user,item,time', 'Kunde,Ware,Zeitpunkt'))(
    'in any order gives each history, with its last items held out, under %s',
    async (_, header) => {
      const job = await firstJob(table(header, shuffled(events)));
      expect(wholeHistories(job)).toEqual(patternOf(histories));
      expect(job.splits).toEqual(['train', 'validation', 'test']);
      expect(job.examples).toHaveLength(120);
      expect(job.reason).toMatch(/^"\w+" repeats, with about 1\d rows each, and "\w+" orders them/);
    },
  );

  test.each([
    [
      'only two columns of ids',
      () =>
        table(
          undefined,
          events.map((row) => row.slice(0, 2)),
        ),
    ],
    ['"::" between its cells', () => fileOf('a.dat', tableText(undefined, shuffled(events), '::'))],
  ])('may have %s', async (_, make) => {
    expect(wholeHistories(await firstJob(make()))).toEqual(patternOf(histories));
  });

  test('of only keys and times gives the time between events', async () => {
    const days = times(30, (key) => times(3 + draw(5, key), (at) => draw(90, key, at)));
    const rows = days.flatMap((own, key) => own.map((at) => [day(at), key]));
    const { examples } = await firstJob(table('Tag,Kunde', shuffled(rows)));
    const inDays = (gap: number) => Math.round(Math.expm1(gap) / 86_400);
    const gapsOf = (own: number[]) => own.map((at, place) => at - (own[place - 1] ?? at));
    expect(sorted(examples.map(([key, gaps]) => [key, gaps.map(inDays)]))).toEqual(
      sorted(days.map((own, key) => [key, gapsOf(own.toSorted((a, b) => a - b))])),
    );
  });

  test('does not take the number that were bought for an item', async () => {
    const rows = events.map(([user, item, time]) => [
      user,
      time,
      item % 2 ? 1 : item - 499,
      item / 8,
    ]);
    expect((await firstJob(table(undefined, rows))).shapes[0]).toEqual([null, 2]);
  });

  test('leaves the rare items to a later suggestion', async () => {
    const job = await firstJob(table('user,item,time', [...events, [1, 999, 1.5e9]]));
    expect(job.result.ledger.steps![0].rowsIn).toBe(events.length + 1);
    expect(job.titles.at(-1)).toBe('Histories without the rare ones');
  });
});

describe('a table of sensors', () => {
  const lives = times(30, (unit) => 40 + draw(30, unit));
  const readings = lives.flatMap((life, unit) =>
    times(life, (at) => [unit + 1, at + 1, ((at / life) * 5).toFixed(3), wave(at, unit)]),
  );

  test.each(headers('unit,cycle,heat,speed', 'moteur,tour,chaleur,vitesse'))(
    'that wear out gives windows with the cycles left, under %s',
    async (_, header) => {
      const job = await firstJob(table(header, readings));
      const unit = job.result.schema[1].name;
      expect(new Set(job.examples.map(([x]) => `${x.length} x ${x[0].length}`))).toEqual(
        new Set(['30 x 2']),
      );
      expect(sorted(job.examples.map(([, key, ...rest]) => [key, rest.at(-1)]))).toEqual(
        sorted(lives.flatMap((life, at) => times(life - 29, (own) => [at + 1, own]))),
      );
      const units = Object.values(await bySplit(job.result, unit)) as unknown[][];
      expect(units.map((own) => new Set(own.flat()).size)).toEqual([24, 3, 3]);
    },
  );

  test("with an activity at each step gives labelled windows, without the device's clock", async () => {
    const rows = times(12 * 60, (row) => {
      const [person, at] = [Math.floor(row / 60), row % 60];
      return [
        person,
        at < 30 ? 'sit' : 'walk',
        4e13 + row * 5e7,
        wave(at, person),
        wave(at, -person),
      ];
    });
    const { examples } = await firstJob(table(undefined, rows));
    expect(examples[0][0].map((step: number[]) => step.length)).toEqual(times(6, () => 2));
    expect(sorted(examples.map(([, ...rest]) => rest))).toEqual(
      sorted(
        times(12, (person) => times(55, (start) => [person, start, start < 25 ? 2 : 3])).flat(),
      ),
    );
  });

  test('with a class for each key gives a labelled matrix for each', async () => {
    const rows = readings.map((row) => [...row, ['well', 'ill'][Number(row[0]) % 2]]);
    const job = await firstJob(table('paciente,hora,pulso,fiebre,estado', rows));
    expect(patternOf(job.examples.map(([x, , label]) => times(x.length, () => label)))).toEqual(
      patternOf(lives.map((life, unit) => times(life, () => unit % 2))),
    );
  });
});

describe('one long series', () => {
  const values = times(400, (at) => Number(wave(at, 1)) + at / 10);
  /** The greatest error in any window or its target, once the training period's scale is undone. */
  const errorOf = ({ examples }: FirstJob) => {
    const training = values.slice(0, 320);
    const middle = mean(training);
    const scale = Math.sqrt(mean(training.map((value) => (value - middle) ** 2)));
    const errors = examples.flatMap(([x, start, target]) =>
      [...x, ...target].map(([value], at) => Math.abs(value * scale + middle - values[start + at])),
    );
    return errors.length > 0 ? greatest(errors) : NaN;
  };

  test.each(headers('date,sales', 'fecha,ventas'))(
    'gives windows and what follows them, under %s',
    async (_, header) => {
      const job = await firstJob(
        table(
          header,
          values.map((value, at) => [day(at), value]),
        ),
      );
      expect(job.splits).toEqual(['train', 'validation', 'test']);
      expect(errorOf(job)).toBeLessThan(0.001);
    },
  );

  test('with a label at each step gives windows with the label at their end', async () => {
    const labelAt = (at: number) => Math.floor(at / 30) % 3;
    const job = await firstJob(
      table(
        'signal,label',
        values.map((value, at) => [value, labelAt(at)]),
      ),
    );
    const size = job.shapes[0][0]!;
    expect(sorted(job.examples.map((example) => example.slice(1)))).toEqual(
      sorted(times(401 - size, (start) => [start, labelAt(start + size - 1)])),
    );
  });

  test('is put in order, when its dates have the day first and the latest is at the top', async () => {
    const rows = values.map((value, at) => [day(at).split('-').toReversed().join('.'), value]);
    expect(errorOf(await firstJob(table('Datum,Wert', rows.toReversed())))).toBeLessThan(0.001);
  });
});

test('a series in each row becomes one list, beside its class', async () => {
  const rows = times(12, (row) => [row % 2, ...times(30, (at) => Number(wave(at, row)))]);
  const { examples } = await firstJob(table(undefined, rows));
  const rounded = (x: number[]) => x.map((value) => Number(value.toFixed(3)));
  expect(sorted(examples.map(([x, label]) => [label, ...rounded(x)]))).toEqual(sorted(rows));
});

test('a class that is written as a float, such as -1 or 1, becomes an id', async () => {
  const rows = times(24, (row) => [row % 3 ? 1 : -1, ...times(30, (at) => Number(wave(at, row)))]);
  const cells = rows.map((row) => row.map((value) => value.toExponential(7)));
  const { examples, shapes } = await firstJob(table(undefined, cells));
  expect(shapes).toEqual([[30], []]);
  expect(sorted(examples.map(([x, label]) => [label, Number(x[0].toFixed(3))]))).toEqual(
    sorted(rows.map(([label, first]) => [label === 1 ? 1 : 0, first])),
  );
});

describe('a file for each recording', () => {
  const recording = (header: string | undefined, seed: number, gap = '') =>
    tableText(
      header,
      times(20 + seed, (at) => [at, wave(at, seed), gap && at === 3 ? gap : wave(at, -seed)]),
    );

  test.each(headers('time,x,y', 'Zeit,quer,hoch'))(
    'takes its class from its folder, under %s',
    async (_, header) => {
      const files = times(12, (at) => [
        `${at < 5 ? 'run' : 'walk'}/${at}.csv`,
        recording(header, at),
      ]);
      const job = await firstJob(folderOf(Object.fromEntries(files)));
      expect(job.shapes).toEqual([[null, 2], []]);
      expect(sorted(job.examples.map(([x, label]) => [x.length, label]))).toEqual(
        sorted(times(12, (at) => [20 + at, at < 5 ? 0 : 1])),
      );
    },
  );

  test('has its gaps filled, and takes its outcome from the table beside it', async () => {
    const stays = times(12, (at) => [`stays/${100 + at}.csv`, recording('hour,hr,bp', at, 'NA')]);
    const outcomes = tableText(
      'stay,died',
      times(12, (at) => [100 + at, Number(at % 3 === 0)]),
    );
    const folder = folderOf({ ...Object.fromEntries(stays), 'outcomes.csv': outcomes });
    for (const source of [folder, path.join(folder, 'stays')]) {
      const job = await firstJob(source);
      expect(job.result.schema.map(({ name }) => name)).toEqual(['x', 'died', 'x_valid']);
      expect(sorted(job.examples.map(([x, died, valid]) => [x.length, valid[3], died]))).toEqual(
        sorted(times(12, (at) => [20 + at, [true, false], Number(at % 3 === 0)])),
      );
    }
  });
});

describe('sequences of letters', () => {
  const proteins = times(20, (row) => times(30 + row, (at) => 'ACDEFGHIKL'[draw(10, row, at)]));

  test.each([
    [
      'FASTA',
      () => fileOf('a.fasta', proteins.map((own, at) => `>p${at}\n${own.join('')}\n`).join('')),
    ],
    ...headers('sequence,family', 'Folge,Familie').map(([name, header]): [string, () => string] => [
      `a table with ${name}`,
      () =>
        table(
          header,
          proteins.map((own, at) => [own.join(''), ['kinase', 'lipase'][at % 2]]),
        ),
    ]),
  ])('get an id for each letter, from %s', async (_, make) => {
    const { examples } = await firstJob(make());
    expect(patternOf(examples.map(([ids]) => ids))).toEqual(patternOf(proteins));
  });

  test('keep each of their measured properties', async () => {
    const rows = proteins.map((own, at) => [own.join(''), at + 0.5, -at - 0.25]);
    const { examples } = await firstJob(table('sequence,measured,calculated', rows));
    expect(sorted(examples.map((row) => row.slice(1)))).toEqual(
      sorted(rows.map((row) => row.slice(1))),
    );
  });
});
