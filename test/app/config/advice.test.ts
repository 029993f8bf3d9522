import { expect, test } from 'vitest';
import { toDraft, toSettings, withFix } from '../../../app/config/draft.js';
import { HemlineError, plan, type Settings } from '../../../app/index.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';

const csv = (text: string) => fileOf('a.csv', text);
const sound = () => jsonl({ x: [1], y: 1 }, { x: [1, 2], y: 2 });
const unlike = () => jsonl({ x: [1], y: [1] }, { x: [1, 2], y: [1] }, { x: [], y: [] });

test.each<[string, () => string, Settings, string[]]>([
  [
    'text among numbers',
    () => jsonl({ x: [1], y: 1 }, { x: [2], y: 'a' }),
    {},
    ['Read "y" as string', 'Leave out "y"', 'Skip such rows'],
  ],
  [
    'a list among numbers',
    () => jsonl({ x: [1], s: { a: 1, b: 1 } }, { x: [2], s: { a: [1], b: 1 } }),
    {},
    ['Leave out "s/a"', 'Skip such rows'],
  ],
  [
    'a long integer',
    () => jsonl({ x: 1 }, '{"x":9223372036854775808}'),
    {},
    ['Read "x" as uint64', 'Read "x" as string', 'Skip such rows'],
  ],
  [
    'a dtype that is too small',
    () => jsonl({ x: 1 }, { x: 300 }),
    { dtype: { x: 'int8' } },
    ['Detect the dtype of "x"', 'Skip such rows'],
  ],
  ['a broken line', () => jsonl({ x: 1 }, '{"x":', { x: 2 }), {}, ['Skip such rows']],
  [
    'a broken list cell',
    () => csv('x,y\n"[1,2]",1\n"[3]",1\n"[1,",1\n'),
    {},
    ['Keep "x" as text', 'Leave out "x"', 'Skip such rows'],
  ],
  ['a stray quote', () => csv('x,y\n1,a\n2,"b\n3,c\n'), {}, ['Take quotes as text']],
  ['the wrong format', sound, { format: 'parquet' }, ['Detect the format']],
  [
    'a file of no split',
    () => folderOf({ 'train.jsonl': '{"x":1}', 'test.jsonl': '{"x":1}', 'more.jsonl': '{"x":1}' }),
    {},
    ['Train on more.jsonl', 'Hold more.jsonl out as validation', 'Read them all as train'],
  ],
  [
    'nulls',
    () => jsonl({ x: [1], y: 1 }, { x: [2] }),
    {},
    ['Fill the nulls', 'Drop rows with nulls', 'Leave out "y"'],
  ],
  [
    'a long row',
    sound,
    { length: 1 },
    ['Keep their start', 'Keep their end', 'Drop long rows', 'Split long rows'],
  ],
  [
    'a group that is none',
    unlike,
    { group: [['x', 'y']] },
    ['Separate the groups', 'Skip such rows'],
  ],
  ["a pipeline's shape", sound, { axes: { x: [1], y: [] } }, ['Take the shapes from the data']],
  ['a missing column', sound, { dtype: { z: 'int8' } }, ["Reset the columns' settings"]],
  [
    'a length for a missing column',
    sound,
    { length: { z: 4 } },
    ['Forget this setting of "z"', "Reset the columns' settings"],
  ],
  ['a pad value of another type', sound, { padValue: { x: 'pad' } }, ['Reset that pad value']],
])('each fix for %s mends it', async (_, source, settings, labels) => {
  const draft = toDraft({ sources: source(), ...settings });
  const error = await plan(toSettings(draft)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HemlineError);
  expect(error.fixes.map(({ label }) => label)).toEqual(labels);
  for (const fix of error.fixes)
    expect((await plan(toSettings(withFix(draft, fix)))).records).toBeGreaterThan(0);
});

test("a fix for one column leaves the others' settings", async () => {
  const draft = toDraft({
    sources: jsonl({ x: [1], y: [1] }, { x: [300, 1], y: [] }),
    dtype: { x: 'int8', y: 'int8' },
    padValue: { x: 'a', y: -1 },
  });
  const mend = async (now: typeof draft) =>
    withFix(now, (await plan(toSettings(now)).catch((thrown) => thrown)).fixes[0]);
  const { columns } = await plan(toSettings(await mend(await mend(draft))));
  expect(columns).toMatchObject([
    { dtype: 'int64', padValue: 0 },
    { dtype: 'int8', padValue: -1 },
  ]);
});
