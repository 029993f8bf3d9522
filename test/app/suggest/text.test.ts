import { describe, expect, test } from 'vitest';
import { suggest } from '../../../app/index.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';
import { letterTokenizer } from '../../support/tokenizers.js';
import {
  draw,
  firstJob,
  headers,
  sentence,
  sorted,
  spelt,
  table,
  tableText,
  times,
} from './first-job.js';

const tokenizer = letterTokenizer();
const texts = times(40, (row) => sentence(row));
const answers = times(40, (row) => sentence(100 + row));
const tokenized = (source: string) => firstJob(source, { tokenizer });

describe('classification', () => {
  const rows = texts.map((text, at) => [text, ['bad', 'fair', 'good'][at % 3]]);

  test.each(headers('text,label', 'Satz,Urteil'))(
    'has ids and a class, under %s',
    async (_, header) => {
      const { examples } = await tokenized(table(header, rows));
      expect(sorted(examples.map(([ids, label]) => [spelt(ids), label]))).toEqual(
        sorted(texts.map((text, at) => [text, at % 3])),
      );
    },
  );

  test.each([
    [
      'numbers',
      () =>
        table(
          'text,label',
          texts.map((text, at) => [text, at % 3]),
        ),
    ],
    [
      "fastText's marks",
      () => fileOf('a.txt', rows.map(([text, label]) => `__label__${label} ${text}\n`).join('')),
    ],
  ])('takes classes that are %s', async (_, make) => {
    const { examples } = await tokenized(make());
    expect(sorted(examples.map(([ids, label]) => [spelt(ids), label]))).toEqual(
      sorted(texts.map((text, at) => [text, at % 3])),
    );
  });

  test('needs no tokenizer', async () => {
    const { suggestions } = await suggest({ sources: table('text,label', rows) });
    expect(suggestions.slice(0, 2).map((own) => own.tokenizer)).toEqual([
      undefined,
      'google-bert/bert-base-uncased',
    ]);
  });

  const sets = times(40, (row) => [0, 1, 2, 3].map((bit) => ((1 + (row % 15)) >> bit) & 1));
  const named = (set: number[]) => ['a', 'b', 'c', 'd'].filter((_, at) => set[at]);
  test.each([
    ['a list', () => jsonl(...texts.map((texte, at) => ({ texte, sujets: named(sets[at]) })))],
    [
      'one cell',
      () =>
        fileOf(
          'a.tsv',
          tableText(
            undefined,
            texts.map((text, at) => [text, named(sets[at])]),
            '\t',
          ),
        ),
    ],
    [
      "fastText's marks",
      () =>
        fileOf(
          'a.txt',
          texts
            .map((text, at) => `__label__${named(sets[at]).join(' __label__')} ${text}\n`)
            .join(''),
        ),
    ],
    [
      'a column with its type in its name',
      () =>
        table(
          'title:token_seq,class:token_seq,year:token',
          texts.map((text, at) => [text, named(sets[at]).join(' '), 1990 + (at % 2)]),
        ),
    ],
    [
      'a column each',
      () =>
        table(
          'text,a,b,c,d',
          texts.map((text, at) => [text, ...sets[at]]),
        ),
    ],
  ])('takes several labels from %s', async (_, make) => {
    const { examples } = await tokenized(make());
    expect(sorted(examples.map(([ids, labels]) => [spelt(ids), labels]))).toEqual(
      sorted(texts.map((text, at) => [text, sets[at]])),
    );
  });

  test('leaves repeated rows to a later suggestion', async () => {
    const job = await tokenized(table('text,label', [...rows, rows[0]]));
    expect(job.examples).toHaveLength(41);
    expect(job.titles.at(-1)).toMatch(/after cleaning$/);
  });
});

describe('tagged words', () => {
  const words = texts.map((text) => text.split(' '));
  const tags = words.map((own) => own.map((word) => (word.length > 4 ? 'B-X' : 'O')));
  const conll = words.map((own, row) =>
    own.map((word, at) => `${word} ${tags[row][at]}\n`).join(''),
  );

  test.each([
    ['CoNLL', () => fileOf('a.conll', conll.join('\n'))],
    [
      'lists with other names',
      () => jsonl(...words.map((mots, at) => ({ mots, sortes: tags[at] }))),
    ],
  ])('have each tag on the first token of its word, from %s', async (_, make) => {
    const { examples } = await tokenized(make());
    const tagged = (ids: number[]) => ids.filter((id) => id !== -100);
    expect(sorted(examples.map(([ids, own]) => [spelt(ids), tagged(own)]))).toEqual(
      sorted(
        words.map((own, at) => [` ${own.join(' ')}`, tags[at].map((tag) => Number(tag === 'O'))]),
      ),
    );
  });
});

test.each(headers('premise,hypothesis,label', 'primera,segunda,clase'))(
  'a pair of texts has the ids of both, under %s',
  async (_, header) => {
    const { examples } = await tokenized(
      table(
        header,
        texts.map((text, at) => [text, answers[at], at % 3]),
      ),
    );
    expect(
      sorted(examples.map(([ids, types, label]) => [spelt(ids), types.length, label])),
    ).toEqual(
      sorted(texts.map((text, at) => [text + answers[at], (text + answers[at]).length, at % 3])),
    );
  },
);

describe('questions', () => {
  const asked = texts.map((text, at) => ({
    passage: `${text} X${at}Y ${answers[at]}`,
    question: `${sentence(200 + at, 4)}?`,
    answer: `X${at}Y`,
    start: text.length + 1,
  }));
  const paragraphs = asked.map(({ passage, question, answer, start }) => ({
    context: passage,
    qas: [{ question, answers: [{ text: answer, answer_start: start }] }],
  }));
  const squad = { data: times(10, (at) => ({ paragraphs: paragraphs.slice(at * 4, at * 4 + 4) })) };

  test.each([
    ["SQuAD's nesting", () => fileOf('a.json', JSON.stringify(squad))],
    ['a table with no header', () => table(undefined, asked.map(Object.values))],
  ])('have the positions of their answers, from %s', async (_, make) => {
    const { examples } = await tokenized(make());
    expect(sorted(examples.map(([ids, , start, end]) => spelt(ids.slice(start, end + 1))))).toEqual(
      sorted(asked.map(({ answer }) => answer)),
    );
  });
});

describe('fine-tuning trains on the answers alone', () => {
  const chats = (row: (text: string, answer: string, at: number) => unknown) => () =>
    jsonl(...texts.map((text, at) => row(text, answers[at], at)));
  const turns = (key: string, content: string, [user, assistant]: string[]) =>
    chats((text, answer) => ({
      talk: [
        { [key]: user, [content]: text },
        { [key]: assistant, [content]: answer },
      ],
    }));
  const rowForEachTurn = texts.flatMap((text, at) => [
    [at, 'customer', text],
    [at, 'agent', answers[at]],
  ]);

  test.each([
    [
      'instructions',
      chats((instruction, output, at) => ({
        instruction,
        input: at % 2 ? '' : sentence(at, 3),
        output,
      })),
    ],
    ['instructions with other names', chats((frage, antwort) => ({ frage, antwort }))],
    [
      'instructions with no header',
      () =>
        table(
          undefined,
          texts.map((text, at) => [text, answers[at]]),
        ),
    ],
    [
      'problems with their tests',
      chats((prompt, answer, at) => ({
        prompt,
        canonical_solution: answer,
        test: sentence(300 + at),
      })),
    ],
    [
      'chats in parts',
      chats((text, answer) => ({
        messages: [text, answer].map((value, at) => ({
          role: ['user', 'assistant'][at],
          content: [{ type: 'text', value }],
        })),
      })),
    ],
    ['chats', turns('role', 'content', ['user', 'assistant'])],
    ["ShareGPT's chats", turns('from', 'value', ['human', 'gpt'])],
    ['chats with other names', turns('wer', 'sagt', ['Kunde', 'Berater'])],
    ['a row for each turn', () => table('dialog,who,said', rowForEachTurn)],
  ])('of %s', async (_, make) => {
    const job = await tokenized(make());
    expect(job.settings.strategy).toBe('pack');
    expect(sorted(job.examples.map(([, labels]) => spelt(labels)))).toEqual(
      sorted(answers.map((answer) => `${answer}<e>`)),
    );
    for (const text of texts)
      expect(job.examples.some(([ids]) => spelt(ids).includes(`user\n${text}`))).toBe(true);
  });

  const talk = (text: string, answer: string) => [
    { role: 'user', content: text },
    { role: 'assistant', content: answer },
  ];
  test.each([
    ['texts', chats((prompt, chosen) => ({ prompt, chosen, rejected: 'I do not know' }))],
    [
      'chats with other names',
      chats((text, answer) => ({ gut: talk(text, answer), schlecht: talk(text, 'I do not know') })),
    ],
  ])('of preferences as %s', async (_, make) => {
    const { examples } = await tokenized(make());
    expect(
      sorted(examples.map(([, chosen, , rejected]) => [spelt(chosen), spelt(rejected)])),
    ).toEqual(sorted(answers.map((answer) => [`${answer}<e>`, 'I do not know<e>'])));
  });

  test('and keeps the verdict on each, where some are marked as bad', async () => {
    const make = chats((text, answer, at) => ({ messages: talk(text, answer), label: at < 9 }));
    const { examples } = await tokenized(make());
    expect(sorted(examples.map(([, labels, verdict]) => [spelt(labels), verdict]))).toEqual(
      sorted(answers.map((answer, at) => [`${answer}<e>`, at < 9])),
    );
  });
});

describe('documents', () => {
  const long = times(12, (at) => sentence(at, 60 + draw(60, at)));

  test.each([
    ['a folder', () => folderOf(Object.fromEntries(long.map((text, at) => [`${at}.txt`, text])))],
    ['lines', () => fileOf('a.txt', long.join('\n'))],
    ['a column', () => jsonl(...long.map((inhalt, at) => ({ inhalt, adresse: `p/${at}` })))],
  ])('are joined end to end, from %s', async (_, make) => {
    const { examples } = await tokenized(make());
    const tokens = examples.flatMap(([ids]) => ids as number[]);
    expect(Math.max(...examples.map(([ids]) => ids.length))).toBe(1024);
    expect(tokens).toHaveLength(long.join('').length + long.length);
    expect(tokens.filter((id) => spelt([id]) === '<e>')).toHaveLength(long.length);
  });
});

describe('parallel text', () => {
  const others = texts.map((text) => text.replace(/\w+/g, (word) => `${word}en`));

  test.each([
    ['two files', () => folderOf({ 'a.en': texts.join('\n'), 'a.nl': others.join('\n') })],
    [
      'a table with no header',
      () =>
        table(
          undefined,
          texts.map((text, at) => [text, others[at]]),
        ),
    ],
  ])('has ids for each side, from %s', async (_, make) => {
    const { examples } = await tokenized(make());
    expect(sorted(examples.map((sides) => sides.map(spelt)))).toEqual(
      sorted(texts.map((text, at) => [text, others[at]])),
    );
  });
});
