// Takes a source's first suggestion as a user would, and makes the data for those tests.
import { expect } from 'vitest';
import { countsOf } from '../../../app/base/lists.js';
import { convert, suggest, type SuggestSettings } from '../../../app/index.js';
import { mix } from '../../../app/profile/mix.js';
import { cellJson } from '../../../app/values/cell.js';
import { newOutput, rowsOf } from '../../support/calls.js';
import { fileOf } from '../../support/files.js';

/**
 * Runs every suggestion, and gives the output of the first. Each must give only numbers, and the
 * first may neither remove a row nor cut one.
 */
export async function firstJob(sources: string | string[], settings: SuggestSettings = {}) {
  const { suggestions } = await suggest({ sources, ...settings });
  const results = [];
  for (const { title, settings: own } of suggestions) {
    const result = await convert({ ...own, output: newOutput(), engine: 'native' });
    const texts = result.schema.filter(({ dtype }) => dtype === 'string' || dtype === 'bytes');
    expect(texts, title).toEqual([]);
    results.push(result);
  }
  const [result] = results;
  const kinds = result.ledger.steps?.map(({ kind }) => kind) ?? [];
  expect(kinds.filter((kind) => kind === 'filter' || kind === 'dedupe')).toEqual([]);
  expect(result.ledger.rows).toMatchObject({ dropped: 0, skipped: 0, cut: 0 });
  return {
    ...suggestions[0],
    titles: suggestions.map(({ title }) => title),
    result,
    kinds,
    splits: result.plan.splits.map(({ name }) => name),
    shapes: result.schema.map(({ shape }) => shape),
    /** The examples without their padding, each as its values in the order of the columns. */
    examples: (await rowsOf(result.output)).map((row) => JSON.parse(cellJson(Object.values(row)))),
  };
}

export type FirstJob = Awaited<ReturnType<typeof firstJob>>;

/** The same number for the same seeds, from 0 to below `end`. */
export function draw(end: number, ...seeds: number[]): number {
  return seeds.reduce((state, seed) => mix(state, seed), 1) % end;
}

export function times<Item>(count: number, make: (at: number) => Item): Item[] {
  return Array.from({ length: count }, (_, at) => make(at));
}

export function shuffled<Item>(items: Item[]): Item[] {
  return items
    .map((item, at) => ({ item, key: draw(1e9, at) }))
    .toSorted((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** For comparing examples, whose order a job shuffles. */
export function sorted(items: unknown[]): string[] {
  return items.map((item) => JSON.stringify(item)).toSorted();
}

const WORDS = 'the a river stone walks under bright cold market sings over small green door'.split(
  ' ',
);

export function sentence(seed: number, words = 6 + draw(8, seed), vocabulary = WORDS): string {
  return times(words, (at) => vocabulary[draw(vocabulary.length, seed, at)]).join(' ');
}

export function tableText(header: string | undefined, rows: unknown[][], by = ','): string {
  const lines = [...(header ? [header.split(',')] : []), ...rows];
  return lines.map((cells) => `${cells.join(by)}\n`).join('');
}

export function table(header: string | undefined, rows: unknown[][]): string {
  return fileOf('rows.csv', tableText(header, rows));
}

/** A table's header in English, in another language, and absent. */
export function headers(english: string, other: string): [string, string | undefined][] {
  return [
    ['English names', english],
    ['other names', other],
    ['no header', undefined],
  ];
}

/** The text of the ids of `letterTokenizer`. What is not trained on is left out. */
export function spelt(ids: number[]): string {
  const letterOf = (id: number) => ['<pad>', '<s>', '<e>'][id] ?? String.fromCharCode(id - 3);
  return ids.map((id) => (id === -100 ? '' : letterOf(id))).join('');
}

/**
 * Equal for rows of values and for rows of their ids, in any order. Each item is told by how often
 * it occurs, and by where it first stands in its row.
 */
export function patternOf(rows: unknown[][]): string[] {
  const counts = countsOf(rows.flat());
  return sorted(rows.map((row) => row.map((item) => [counts.get(item), row.indexOf(item)])));
}
