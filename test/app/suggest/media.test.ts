import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderOf, wav } from '../../support/files.js';
import { coco, png, voc } from '../../support/images.js';
import { patternOf, firstJob, sentence, sorted, tableText, times } from './first-job.js';

describe('a speech corpus gives log-mel frames beside character ids', () => {
  const said = times(4, (at) => sentence(at));
  const clips = (folder: string) =>
    Object.fromEntries(said.map((_, at) => [`${folder}/c${at}.wav`, wav(3200 + at * 800)]));
  const lines = (line: (text: string, at: number) => string) => `${said.map(line).join('\n')}\n`;
  const within = (files: Parameters<typeof folderOf>[0], name = '') =>
    path.join(folderOf(files), name);

  test.each([
    [
      'LibriSpeech',
      () =>
        within({
          ...clips('19/198'),
          '19/198/19-198.trans.txt': lines((text, at) => `c${at} ${text.toUpperCase()}`),
        }),
    ],
    [
      'LJSpeech',
      () =>
        within(
          { ...clips('wavs'), 'metadata.csv': lines((text, at) => `c${at}|${text} 2|${text}`) },
          'metadata.csv',
        ),
    ],
    [
      'Common Voice',
      () =>
        within(
          {
            ...clips('clips'),
            'a.tsv': tableText(
              'path,sentence',
              said.map((text, at) => [`c${at}.wav`, text]),
              '\t',
            ),
          },
          'a.tsv',
        ),
    ],
    [
      'Kaldi',
      () =>
        within({
          ...clips('wav'),
          'wav.scp': lines((_, at) => `c${at} wav/c${at}.wav`),
          text: lines((text, at) => `c${at} ${text}`),
        }),
    ],
    [
      'NeMo, with other names',
      () =>
        within(
          {
            ...clips('wav'),
            'a.jsonl': lines((texte, at) => JSON.stringify({ son: `wav/c${at}.wav`, texte })),
          },
          'a.jsonl',
        ),
    ],
  ])('as %s has it', async (_, make) => {
    const { examples, shapes } = await firstJob(make());
    expect(shapes).toEqual([[null, 80], [null]]);
    const inOrder = examples.toSorted(([a], [b]) => a.length - b.length).map(([, ids]) => ids);
    expect(inOrder.map(({ length }) => length)).toEqual(said.map(({ length }) => length));
    expect(patternOf(inOrder)).toEqual(patternOf(said.map((text) => text.split(''))));
  });
});

test('clips take their classes from their folders', async () => {
  const files = times(6, (at) => [`${at < 2 ? 'no' : 'yes'}/${at}.wav`, wav(3200 + at * 800)]);
  const { examples } = await firstJob(folderOf(Object.fromEntries(files)));
  const inOrder = examples.toSorted(([a], [b]) => a.length - b.length);
  expect(inOrder.map(([, label]) => label)).toEqual([0, 0, 1, 1, 1, 1]);
});

describe('images', () => {
  const pictures = async (name: (at: number) => string) =>
    Object.fromEntries(
      await Promise.all(times(6, async (at) => [name(at), await png(20 + at, 12)])),
    );
  const classOf = (at: number) => (at < 2 ? 'chat' : 'chien');

  test.each([
    ['their folders', async () => folderOf(await pictures((at) => `${classOf(at)}/${at}.png`))],
    [
      'a table with no header',
      async () => {
        const labels = tableText(
          undefined,
          times(6, (at) => [`p${at}.png`, classOf(at)]),
        );
        return path.join(
          folderOf({ ...(await pictures((at) => `all/p${at}.png`)), 'a.csv': labels }),
          'a.csv',
        );
      },
    ],
  ])('keep their shapes, and take their classes from %s', async (_, make) => {
    const { examples } = await firstJob(await make());
    expect(
      sorted(examples.map(([image, label]) => [image.length, image[0].length, label])),
    ).toEqual(sorted(times(6, (at) => [12, 20 + at, at < 2 ? 0 : 1])));
  });

  test.each([
    ['COCO', { 'a.json': coco({ name: 'a.png', size: [1024, 16], boxes: [[2, 4, 8, 8]] }) }],
    ['Pascal VOC', { 'a.xml': voc('a.png', [1024, 16], [2, 4, 10, 12]) }],
  ])('are followed by their boxes from %s', async (_, files) => {
    const { examples } = await firstJob(folderOf({ ...files, 'a.png': await png(1024, 16) }));
    const [[image, boxes, classes]] = examples;
    expect([image.length, image[0].length, boxes, classes.length]).toEqual([
      8,
      512,
      [[1, 2, 5, 6]],
      1,
    ]);
  });
});
