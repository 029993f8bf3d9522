import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { convert, run, type Settings } from '../../../app/index.js';
import { newOutput, rowsOf, submit } from '../../support/calls.js';
import { fileOf, jsonl } from '../../support/files.js';

const texts = ['a b', 'b c a', 'c', 'a a b c'].map((text, at) => ({
  text,
  words: text.split(' '),
  tags: text.split(' ').map((word) => word.toUpperCase()),
  label: at % 2 ? 'yes' : 'no',
}));
const events = [0, 1, 2, 3, 4, 5].map((at) => ({
  unit: at % 2,
  a: at,
  b: at * at,
  left: 9 - at,
  kind: at % 2 ? 'old' : 'new',
}));
const without = (rows: object[], names: string[]) =>
  rows.map((row) =>
    Object.fromEntries(Object.entries(row).filter(([key]) => !names.includes(key))),
  );

async function pipelineOf(rows: object[], settings: Settings) {
  const { output } = await convert({ sources: jsonl(rows), output: newOutput(), ...settings });
  return { output, pipeline: path.join(output, 'pipeline.yaml') };
}

describe('run on data that lacks a column', () => {
  const cases: [string, object[], string[], string[], Settings][] = [
    ['no steps', texts, ['label'], ['label'], {}],
    [
      'a transform, and counts by the label',
      texts,
      ['label'],
      ['label'],
      { transform: { label: 'vocab', words: 'vocab' }, label: 'label' },
    ],
    [
      'a label that is renamed, filtered by and numbered',
      texts,
      ['label'],
      ['class'],
      {
        steps: [
          'select: [text, label]',
          'rename: {text: letters, label: class}',
          'filter: class != "maybe"',
          'chars: letters',
          'vocab: letters',
          'vocab: class',
        ],
        label: 'class',
      },
    ],
    [
      'tags that share a vocabulary and a group',
      texts,
      ['tags'],
      ['tags'],
      { steps: ['vocab: {columns: [words, tags]}'], buckets: 2 },
    ],
    [
      'a derived target of windows, and a static label',
      events,
      ['left', 'kind'],
      ['target', 'kind'],
      {
        steps: [
          'derive: {twice: a * 2, rest: left - 1}',
          'select: [unit, twice, b, rest, kind]',
          'sequence: {by: unit, static: kind}',
          'stack: {into: x, columns: [twice, b]}',
          'normalize: x',
          'window: {size: 2, target: rest}',
        ],
      },
    ],
  ];

  it.each(cases)(
    'names the --columns under which the other columns come out the same: %s',
    async (_, rows, lacking, gone, settings) => {
      const { output, pipeline } = await pipelineOf(rows, settings);
      const changes = { sources: jsonl(without(rows, lacking)), output: newOutput() };
      const message = await run(pipeline, changes).then(String, String);
      expect(message).toContain(`no column "${lacking[0]}"`);
      const columns = /--columns (\S+) to go on/.exec(message)![1].split(',');
      await run(pipeline, { ...changes, columns });
      expect(await rowsOf(changes.output)).toEqual(without(await rowsOf(output), gone));
      await submit(changes.output);
    },
  );

  it('names them for a table too, whose header shows at once what it lacks', async () => {
    const { output } = await convert({
      sources: fileOf('old.csv', 'text,label\na b,yes\nb,no\n'),
      output: newOutput(),
      steps: ['vocab: label', 'separate: text', 'vocab: text'],
    });
    const pipeline = path.join(output, 'pipeline.yaml');
    const changes = { sources: fileOf('new.csv', 'id,text\n1,b a\n'), output: newOutput() };
    await expect(run(pipeline, changes)).rejects.toThrow('--columns text to go on');
    await run(pipeline, { ...changes, columns: ['text'] });
    expect(await rowsOf(changes.output)).toEqual([{ text: [2, 3] }]);
  });

  it('draws shares without stratifying, and says so once', async () => {
    const split = { train: 0.5, test: 0.5 };
    const { pipeline } = await pipelineOf(texts, { split, stratify: 'label' });
    const changes = { sources: jsonl(without(texts, ['label'])), output: newOutput() };
    await expect(run(pipeline, changes)).rejects.toThrow('--columns text,words,tags');
    const said: string[] = [];
    await run(pipeline, { ...changes, columns: ['words'] }, { onNotice: (own) => said.push(own) });
    expect(said.join()).toContain("the pipeline's stratify is not applied");
    expect(said).toEqual([...new Set(said)]);
  });

  it('says so where the draw now comes too late to keep equal texts together', async () => {
    const { pipeline } = await pipelineOf(texts, {
      steps: ['select: [text, label]', 'vocab: label', 'separate: text', 'vocab: text'],
      split: { train: 0.9, test: 0.1 },
      keepTogether: 'text',
    });
    const changes = { sources: jsonl(without(texts, ['label'])), output: newOutput() };
    const { notices, ledger } = await run(pipeline, { ...changes, columns: ['text'] });
    expect(notices.join()).toContain("the pipeline's --keep-together is not applied");
    expect(ledger.records).toBe(4);
  });

  it.each(['[a, b]', '["*"]'])('refuses to stack %s without one of them', async (columns) => {
    const rows = without(events, ['unit', 'left', 'kind']);
    const { pipeline } = await pipelineOf(rows, {
      steps: [`stack: {into: x, columns: ${columns}}`],
    });
    const changes = { sources: jsonl(without(rows, ['b'])), output: newOutput() };
    const refusal = 'step 1 (stack) cannot do without "b"';
    await expect(run(pipeline, changes)).rejects.toThrow(refusal);
    await expect(run(pipeline, { ...changes, columns: ['a'] })).rejects.toThrow(refusal);
  });
});
