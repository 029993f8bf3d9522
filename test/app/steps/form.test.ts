import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toDraft, toSettings } from '../../../app/config/draft.js';
import { parseConfig } from '../../../app/config/schema.js';
import { stepLines, stepsOffAmong, stepsOfLines } from '../../../app/config/step-lines.js';
import { joinItems, nameInExpression, splitItems } from '../../../app/config/step-texts.js';
import { parseExpression } from '../../../app/steps/expressions/parse.js';
import { stepForm } from '../../../app/steps/form/step-form.js';
import { STEP_KINDS } from '../../../app/steps/list.js';
import { parseSteps } from '../../../app/steps/parse.js';

const filled = (item: string, texts: Record<string, string>) =>
  stepForm(item, Object.entries(texts));
const settingsOf = (item: unknown) => parseSteps([item as string])[0].settings;

test.each(STEP_KINDS.flatMap(({ name, examples }) => examples.map((example) => [example, name])))(
  'the texts of %s, typed into a blank form, give the same step',
  (example, kind) => {
    const { fields, pairs } = stepForm(example);
    const typed = stepForm(kind, pairs?.texts ?? fields.map(({ name, text }) => [name, text]));
    expect(typed.problem).toBeUndefined();
    expect(settingsOf(typed.item)).toEqual(settingsOf(example));
  },
);

test('each field has the control that its declaration calls for', () => {
  const controls = (kind: string) =>
    Object.fromEntries(stepForm(kind).fields.map(({ name, control }) => [name, control]));
  expect(controls('stack')).toEqual({ into: 'text', columns: 'columns' });
  expect(controls('filter')).toEqual({ where: 'expression', repeat: 'choice' });
  expect(stepForm('window').fields.find(({ choices }) => choices)).toMatchObject({
    name: 'short',
    choices: ['error', 'keep', 'drop'],
  });
  expect(controls('template')).toMatchObject({ text: 'template' });
  expect(controls('join')).toMatchObject({ source: 'path', by: 'columns', columns: 'text' });
  expect(controls('chat')).toMatchObject({ path: 'path', template: 'path', messages: 'column' });
  expect(controls('tokenize')).toMatchObject({
    pair: 'columns',
    aligned: 'columns',
    'answer.text': 'column',
  });
  expect(stepForm('rename').pairs).toMatchObject({ keys: 'column', values: 'text' });
  expect(stepForm('derive').pairs).toMatchObject({ keys: 'text', values: 'expression' });
});

test.each<[string, Record<string, string>, unknown]>([
  ['sequence', { by: '007, "a,b", s1..s3' }, { sequence: ['007', 'a,b', 's1..s3'] }],
  ['separate: x', { by: ' ' }, { separate: { column: 'x', by: ' ' } }],
  ['separate: x', { by: '1' }, { separate: { column: 'x', by: '1' } }],
  ['fill: x', { with: '0.50' }, { fill: { column: 'x', with: 0.5 } }],
  ['template', { into: 't', text: '{a}' }, { template: { into: 't', text: '{a}' } }],
  ['vocab: x', { values: '007, 7' }, { vocab: { column: 'x', values: ['007', 7] } }],
  ['normalize: x', { mean: '1.50, 2' }, { normalize: { column: 'x', mean: [1.5, 2] } }],
  ['dedupe: [x]', { columns: '' }, 'dedupe'],
  [
    'normalize: {column: x, mean: [1], deviation: [2], learned: all}',
    { column: 'y' },
    { normalize: 'y' },
  ],
  [
    'tokenize: {column: x, path: a, sha256: f0}',
    { path: 'b' },
    { tokenize: { column: 'x', path: 'b' } },
  ],
])('%s with %j', (item, texts, expected) => {
  expect(filled(item, texts).item).toEqual(expected);
});

test.each<[string, Record<string, string>, string | undefined, string]>([
  ['log-mel: x', { bands: 'abc' }, 'bands', 'Expected a number, not "abc".'],
  ['log-mel: x', { bands: '2.5' }, 'bands', 'Expected a whole number, not 2.5.'],
  ['log-mel: x', { bands: '5000' }, 'bands', 'Expected a number of at most 1,024, not 5000.'],
  ['vocab: x', { unknown: 'skip' }, 'unknown', 'Expected error or a number, not "skip".'],
  ['window', {}, 'size', 'Fill this in.'],
  ['chars', {}, 'column', 'Choose a column.'],
  [
    'filter',
    { where: 'a = 1' },
    'where',
    'Expected an operator at character 3, not "=". To compare, write ==.',
  ],
  ['rename', { a: '' }, undefined, 'Fill in both parts of each pair.'],
  [
    'chars: {column: x, by: y}',
    {},
    undefined,
    `It has no setting "by". Remove that from the step's text.`,
  ],
])('%s with %j says what is wrong', (item, texts, field, message) => {
  const form = filled(item, texts);
  expect([form.item, form.problem]).toEqual([undefined, { field, message }]);
});

test("no field of any kind answers in the validator's own words", () => {
  const messages = STEP_KINDS.flatMap(({ examples: [example] }) =>
    stepForm(example).fields.flatMap(({ name }) =>
      ['', 'a b', '-1', '0.5', '1e99', 'true', '[[]]', '{a: [b]}'].map(
        (text) =>
          `${example} ${name}=${text}: ${filled(example, { [name]: text }).problem?.message}`,
      ),
    ),
  );
  expect(
    messages.filter((text) => /Invalid|Too (big|small)|received|Unrecognized/.test(text)),
  ).toEqual([]);
});

test("a transform's text is refused in the same words", () => {
  expect(() => parseConfig({ transform: { x: 'log-mel:bands=abc' } })).toThrow(
    'bands: expected a number, not "abc".',
  );
});

test('any name survives being picked', () => {
  const name = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('Not', 'true', 'a\nb', 'é/1'));
  fc.assert(
    fc.property(fc.array(name, { minLength: 1 }), (names) => {
      expect(splitItems(joinItems(names))).toEqual(names);
      expect(parseExpression(nameInExpression(names[0]))).toEqual({
        kind: 'column',
        name: names[0],
      });
    }),
  );
});

test('a step that is off keeps its place, and is in no pipeline', () => {
  const lines = ['a', 'b', 'c', 'd'].map((item) => ({ item, isOn: item !== 'c' }));
  const own = stepsOfLines(lines);
  expect(stepLines(own)).toMatchObject(lines);
  expect(toSettings({ ...toDraft({}), ...own })).toEqual({
    steps: ['a', 'b', 'd'],
    strategy: 'pad',
  });
  const order = (...steps: string[]) =>
    stepLines({ steps, stepsOff: stepsOffAmong(steps, own) })
      .map(({ item }) => item as string)
      .join('');
  expect([order('b', 'd'), order('a', 'b'), order('x', 'a', 'b', 'd')]).toEqual([
    'bcd',
    'abc',
    'xabcd',
  ]);
});
