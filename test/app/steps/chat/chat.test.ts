// test/tensorflow/test_chat.py compares the real models' templates with transformers.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { head, plan, run, type Settings } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { fileOf, jsonl } from '../../../support/files.js';
import { CHATML, letterTokenizer } from '../../../support/tokenizers.js';

const user = (content: unknown) => ({ role: 'user', content });
const assistant = (content: unknown, more = {}) => ({ role: 'assistant', content, ...more });
const chat = (settings: object = {}, tokenizer = letterTokenizer()) => ({
  steps: [{ chat: { path: tokenizer, messages: 'messages', ...settings } }],
});
const templated = (template: string, settings = {}) =>
  chat(settings, letterTokenizer({ chat_template: template }));
const of = (...chats: unknown[][]) => jsonl(...chats.map((messages) => ({ messages })));

async function shown(sources: string, settings: Settings = chat()) {
  return (await head({ sources, decode: true, rows: 1e4, ...settings })).map(
    (row) => row.get('input_ids') as string,
  );
}

const HELLO = '<s>user\nhi<e>\n<s>assistant\n⟦yo<e>⟧\n';
const TWO = [user('a'), assistant('b'), user('c'), assistant('d')];

test('the loss is on each answer and its end, whatever the texts hold', async () => {
  const text = fc
    .array(fc.constantFrom('a', ' ', '\n', '😀', '<s>', '<e>', 'assistant\n', '<s>assistant\n'))
    .map((parts) => parts.join(''));
  const chats = fc.sample(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 4 }), 200);
  const source = of(...chats.map((own) => own.flatMap(([a, b]) => [user(a), assistant(b)])));
  expect(await shown(source)).toEqual(
    chats.map((own) => own.map(([a, b]) => `<s>user\n${a}<e>\n<s>assistant\n⟦${b}<e>⟧\n`).join('')),
  );
});

test.each([
  [
    'ShareGPT',
    jsonl({
      messages: [
        { from: 'human', value: 'hi' },
        { from: 'gpt', value: 'yo' },
      ],
    }),
  ],
  [
    'parts',
    of([
      user([
        { type: 'text', text: 'h' },
        { type: 'text', text: 'i' },
      ]),
      assistant('yo'),
    ]),
  ],
  ['null keys', of([user('hi'), assistant('yo', { tool_calls: null, name: null })])],
  ['JSON in a string', jsonl({ messages: JSON.stringify([user('hi'), assistant('yo')]) })],
  [
    "pandas' cells",
    fileOf(
      'a.csv',
      `id,messages\n1,"[{'role': 'user', 'content': 'hi'}, {'role': 'assistant', 'content': 'yo'}]"\n`,
    ),
  ],
  [
    'a list for each key',
    jsonl({ 'messages/role': ['user', 'assistant'], 'messages/content': ['hi', 'yo'] }),
  ],
])('%s gives the same chat', async (_, source) => {
  expect(await shown(source)).toEqual([HELLO]);
});

test('earlier steps may count, rename and look into the messages', async () => {
  const source = jsonl({ talk: [user('hi'), assistant('yo')] }, { talk: TWO });
  for (const filter of ['len(talk) == 2', 'len(`talk/role`) == 2']) {
    const steps = [{ filter }, { rename: { talk: 'messages' } }, ...chat().steps];
    expect(await shown(source, { steps })).toEqual([HELLO]);
  }
});

test("a tool call keeps its keys' order, its floats and its long integers", async () => {
  const call = (text: string) =>
    `{"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "f", "arguments": ${text}}}]}]}`;
  const texts = ['{"z": 1.0, "2": 9007199254740993, "a": [null]}', '{"a": "text", "z": 1e-07}'];
  const rows = await shown(jsonl(...texts.map(call), call(JSON.stringify(texts[0]))));
  expect(rows.map((row) => /⟦(.*)<e>⟧/.exec(row)[1])).toEqual(
    [...texts, texts[0]].map((text) => `{"name": "f", "arguments": ${text}}`),
  );
});

test.each([
  [{ loss: 'last' }, TWO, ['d<e>']],
  [{ loss: 'all' }, [user('a')], ['<s>user\na<e>\n']],
  [{}, [user('a'), assistant('b', { weight: 0 }), ...TWO.slice(2)], ['d<e>']],
  [{ roles: { Agent: 'assistant' } }, [user('a'), { role: 'Agent', content: 'b' }], ['b<e>']],
])('%j chooses what is trained on', async (settings, messages, trained) => {
  const [text] = await shown(of(messages), chat(settings));
  expect(text.match(/(?<=⟦)[^⟧]*/g)).toEqual(trained);
});

test('a prompt and its completion are one exchange, with or without a template', async () => {
  const source = jsonl({ q: 'hi', a: 'yo' });
  const settings = { messages: undefined, prompt: 'q', completion: 'a' };
  expect(await shown(source, chat(settings))).toEqual([HELLO]);
  expect(await shown(source, chat(settings, letterTokenizer({})))).toEqual(['hi⟦yo<e>⟧']);
  expect(await shown(source, chat({ ...settings, template: false }))).toEqual(['hi⟦yo<e>⟧']);
});

test('a chosen and a rejected answer share their prompt, and are packed side by side', async () => {
  const rows = [1, 5, 3, 2].map((size) => ({
    prompt: TWO.slice(0, 3),
    chosen: [assistant('c'.repeat(size))],
    rejected: [assistant('r'.repeat(9 - size))],
  }));
  const tokenizer = letterTokenizer();
  const steps = ['chosen', 'rejected'].map((side) => ({
    chat: { path: tokenizer, prompt: 'prompt', completion: side, into: side },
  }));
  const result = await converted(jsonl(...rows), { steps, strategy: 'pack', length: 128 });
  expect(result.ledger.trained.map(({ trained }) => trained)).toEqual([15, 29]);
  const found = await head({ sources: result.output, decode: true });
  expect([...found[0].keys()]).toEqual(['chosen_input_ids', 'rejected_input_ids']);
  expect(
    found.map(
      (row) =>
        [...row.values()]
          .join()
          .match(/(?<=⟦)\w+/g)
          .join('').length,
    ),
  ).toEqual([9, 9, 9, 9]);
});

test('where only the next turn ends an answer, that serves, and eos ends the last', async () => {
  const template =
    '{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}';
  const start = '<|user|>a<|assistant|>⟦b<|user|>⟧c<|assistant|>⟦d';
  expect(await shown(of(TWO), templated(template))).toEqual([`${start}⟧`]);
  expect(await shown(of(TWO), templated(template, { eos: true }))).toEqual([`${start}<|user|>⟧`]);
  const { notices } = await plan({ sources: of(TWO), ...templated(template) });
  expect(notices.join()).toMatch(/no token ends the last answer.*is not one token/);
});

test("a template's date is fixed, and its variables can be set", async () => {
  const template = `{{ strftime_now('%d %b %Y %H:%M') }}{{ mood }} ${CHATML}`;
  const start = async (settings: object) =>
    (await shown(of(TWO), templated(template, settings)))[0].split('<s>')[0];
  expect(await start({})).toBe('01 Jan 2025 00:00 ');
  expect(await start({ date: '2026-03-09', variables: { mood: true } })).toBe(
    '09 Mar 2026 00:00True ',
  );
});

test('a cut that leaves no trained token is counted and announced', async () => {
  const source = of([user('a'), assistant('bb')], [user('a'.repeat(30)), assistant('b')]);
  const settings = { ...chat(), length: 22, overflow: 'keep-start' } as const;
  const { ledger, notices } = await converted(source, settings);
  const trained = [{ column: 'labels', tokens: 44, trained: 2, share: 2 / 44, rowsWithNone: 1 }];
  expect(ledger.trained).toEqual(trained);
  expect(ledger.steps[0].found).toEqual({ tokens: 76, 'trained-on': 5 });
  expect(notices.join()).toMatch(
    /leaves 1 row with no trained token in "labels". The first is .* line 2/,
  );
  expect((await plan({ sources: source, ...settings })).ledger.trained).toEqual(trained);
  const ends = await plan({ sources: source, ...settings, overflow: 'keep-end' });
  expect(ends.ledger.trained[0]).toMatchObject({ trained: 5, rowsWithNone: 0 });
});

test('reasoning that the template drops is counted', async () => {
  const template = CHATML.replace('m.content', "m.content.split('</think>')[-1]");
  const source = of([user('a'), assistant('<think>hmm well</think>b')], TWO);
  const { ledger } = await plan({ sources: source, ...templated(template) });
  expect(ledger.steps[0].found['with-reasoning-left-out']).toBe(1);
});

test.each(['chat_template.jinja', 'tokenizer_config.json'])(
  'a changed %s is refused',
  async (name) => {
    const tokenizer = letterTokenizer({}, { 'chat_template.jinja': CHATML });
    const first = await converted(of(TWO, TWO.slice(2)), chat({}, tokenizer));
    const again = () => run(path.join(first.output, 'pipeline.yaml'), { output: newOutput() });
    expect(shardBytes(await again())).toEqual(shardBytes(first));
    writeFileSync(path.join(tokenizer, name), '{}');
    await expect(again()).rejects.toThrow(`its ${name} differs`);
  },
);

test.each([
  [[user('a')], 'no turn of the assistant'],
  [[], '"messages" holds no message'],
  [[user('a'), { role: 'critic', content: 'b' }], /turn 2 has the role "critic".*roles:/],
  [[user(null), assistant('b')], 'turn 1 has no content'],
  [[user([{ type: 'image' }]), assistant('b')], 'a part of the type "image"'],
  [[{ text: 'a' }], 'turn 1 is no message'],
  [[user('\ud83d'), assistant('b')], 'half of a surrogate pair'],
  [[user('a'), assistant('', { tool_calls: [{}] })], "without a function's name"],
])('%j is a bad row', async (messages, message) => {
  const source = of(TWO, messages);
  await expect(shown(source)).rejects.toThrow(/line 2: /);
  await expect(shown(source)).rejects.toThrow(message);
  expect(await rowsOf(source, { ...chat(), badRows: 'skip' })).toHaveLength(1);
});

test.each([
  ['{% for m in messages %}{{ m.content }} {% endfor %}', 'nothing in its text marks the start'],
  [
    '{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}',
    'no special token ends',
  ],
  ['{{ messages[-1].content }}', 'it does not print every message'],
  ['{% for m in %}', 'cannot be parsed'],
  [CHATML.replace('m.tool_calls', '[]'), 'leaves out the tool call in turn 2'],
  [
    `${CHATML}{% if messages | length == 3 %}<s>assistant\n{{ messages[0].content }}<e>{% endif %}`,
    'for sure',
  ],
  [
    `{% if messages | length == 3 %}{{ raise_exception('Too odd') }}{% endif %}${CHATML}`,
    'Too odd',
  ],
])('where a mask is not sure, the reason is given: %s', async (template, message) => {
  const calling = assistant('b', { tool_calls: [{ function: { name: 'f', arguments: {} } }] });
  await expect(shown(of([user('a'), calling, user('c')]), templated(template))).rejects.toThrow(
    message,
  );
});

test('messages without a template, and text without messages, are refused', async () => {
  await expect(shown(of(TWO), chat({}, letterTokenizer({})))).rejects.toThrow(
    'need a chat template',
  );
  await expect(shown(jsonl({ messages: 'Hello there' }))).rejects.toThrow('prompt and completion');
  await expect(shown(of(TWO), {})).rejects.toThrow('no column has those');
});
