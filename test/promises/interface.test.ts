// interface.txt lists all that a program may rely on. A line may be added there, and never removed.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../app/index.js';
import { EXPORT_KINDS } from '../../app/calls/export.js';
import { jsonSchemaText } from '../../app/export/pipeline-schema.js';
import { describeKinds } from '../../app/steps/describe.js';
import { makeProgram } from '../../main/cli/program.js';
import { ROOT } from '../environment.js';
import { converted } from '../support/calls.js';
import { jsonl } from '../support/files.js';

const textOf = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

function choicesIn(schema: unknown): unknown[] {
  if (typeof schema !== 'object' || schema === null) return [];
  return Object.entries(schema).flatMap(([key, value]) =>
    key === 'enum' || key === 'const' ? value : choicesIn(value),
  );
}

/** The keys of a result, a few levels down, with the type of each. */
function keysOf(value: unknown, name: string, depth = 3): string[] {
  if (Array.isArray(value)) return value.length > 0 ? keysOf(value[0], `${name}[]`, depth) : [];
  if (typeof value !== 'object' || value === null)
    return value === undefined || value === null ? [] : [`${name}: ${typeof value}`];
  return depth === 0
    ? []
    : Object.entries(value).flatMap(([key, own]) => keysOf(own, `${name}.${key}`, depth - 1));
}

/** The parameters of a Python function, such as loader.load, each with its place. */
function parametersOf(name: string, file: string): string[] {
  const [, list] = new RegExp(`^def ${name.split('.')[1]}\\(([^]*?)\\) ->`, 'm').exec(
    textOf(file),
  )!;
  const parameters = list.includes('\n') ? list.trim().split('\n') : list.split(',');
  return parameters
    .map((parameter) => parameter.trim())
    .filter((parameter) => !parameter.startsWith('#') && !parameter.startsWith('**'))
    .map((parameter, at) => `${name} ${at} ${parameter}`);
}

async function offered(): Promise<string[]> {
  const commands = makeProgram({}, () => undefined).commands.flatMap((command) => [
    `command ${command.name()}`,
    ...command.options.map(
      ({ short, long }) => `flag ${command.name()} ${[short, long].filter(Boolean).join(' ')}`,
    ),
  ]);
  const settings = Object.entries<{ default?: unknown }>(
    JSON.parse(jsonSchemaText()).properties,
  ).flatMap(([key, schema]) => [
    `setting ${key}${'default' in schema ? `, by default ${JSON.stringify(schema.default)}` : ''}`,
    ...choicesIn(key === 'steps' ? {} : schema).map(
      (choice) => `setting ${key} takes ${JSON.stringify(choice)}`,
    ),
  ]);
  const steps = describeKinds().flatMap(({ kind, fields }) => [
    `step ${kind}`,
    ...fields.map(({ name }) => `step ${kind} takes ${name}`),
  ]);
  const types = textOf('app/index.ts').matchAll(/export type \{([^}]*)\}|\btype (\w+)/g);
  const jobFlags = ['command', 'parts'].flatMap((module) =>
    textOf(`app/export/spark_job/${module}.py`).match(
      /(?<=add\(\s*"|add\("-o", ")--?[a-z-]+(?=",)/g,
    )!,
  );

  const sources = jsonl(
    { x: [1, 0, 0, 0], y: [1], label: 1 },
    { x: [2, 3, 0, 0], y: [1, 2, 3], label: 2 },
  );
  const job = { sources, strategy: 'pack', length: { y: 2 }, overflow: 'keep-start' } as const;
  const result = await converted(sources, job);
  const results = {
    profile: await library.profile({ sources, columns: ['y'] }),
    plan: await library.plan(job),
    convert: { ...result, plan: undefined, storage: undefined },
    verify: await library.verify(result.output, { againstSource: true }),
    audit: await library.audit({ sources }),
    suggest: {
      suggestions: (await library.suggest({ sources })).suggestions.map((own) => ({
        ...own,
        settings: undefined,
      })),
    },
    exportPlan: await library.exportPlan('schema'),
  };
  return [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...[...types].flatMap(([, several, one]) =>
      (several ?? one).match(/\w+/g)!.map((name) => `type ${name}`),
    ),
    ...Object.keys(JSON.parse(textOf('package.json')).exports).map((entry) => `entry ${entry}`),
    ...commands,
    ...EXPORT_KINDS.map((kind) => `kind of export ${kind}`),
    ...jobFlags.map((flag) => `flag of a Spark job ${flag}`),
    ...settings,
    ...steps,
    ...parametersOf('loader.load', 'app/write/loader.py'),
    ...['vocabulary', 'counts', 'decode'].flatMap((name) =>
      parametersOf(`loader.${name}`, 'app/write/decoding.py'),
    ),
    ...parametersOf('torch_dataset.load', 'app/export/torch_dataset.py'),
    ...parametersOf('grain_source.load', 'app/export/grain_source.py'),
    ...parametersOf('prepare.prepare', 'app/export/prepare/prepare_batch.py'),
    ...Object.entries(results).flatMap(([call, own]) => keysOf(own, `result ${call}`)),
  ];
}

test('all that was released is still offered, and all that is offered is listed', async () => {
  const listed = textOf('test/promises/interface.txt').trimEnd().split('\n');
  const now = [...new Set(await offered())];
  expect(
    listed.filter((line) => !now.includes(line)),
    'These were released, and are gone',
  ).toEqual([]);
  expect(
    now.filter((line) => !listed.includes(line)).join('\n'),
    'Add these to interface.txt',
  ).toBe('');
});
