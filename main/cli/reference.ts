// docs/reference.md, made from the commands and the config's schema.
import type { Command, Option } from 'commander';
import { grouped } from '../../app/base/wording.js';
import { valuesOf } from '../../app/config/help.js';
import type { JsonSchema } from '../../app/config/json-schema.js';
import type { Settings } from '../../app/config/schema.js';
import { flagName, SETTING_KEYS, SETTINGS } from '../../app/config/settings/table.js';
import { jsonSchemaText } from '../../app/export/pipeline-schema.js';
import { describeKinds, type StepDescription } from '../../app/steps/describe.js';
import { LAYOUT, READING, WRITING } from './flags.js';
import { makeProgram } from './program.js';

const INTRODUCTION = `# Reference

This page is generated from the commands and the config's schema, as
[CONTRIBUTING](../CONTRIBUTING.md#the-manual) describes. [Commands, config and library](cli.md) says
how they fit together.`;

function code(text: string): string {
  return `\`${text}\``;
}

/** A line of --help, with its flags and its values of the form KIND:ARG or COL=V as code. */
function prose(help: string): string {
  return help.replace(/--[a-z-]+|(?<!\S)(?:\S*[:=@?_]\w\S*?|\S+\[:\S+?)(?=[,;]?(?:\s|$))/g, code);
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function usageOf({ flags }: Option): string {
  return code(flags.replace(/[<>]/g, ''));
}

/** The flags that are settings are in groups, and are listed once for all commands. */
function headingOf({ helpGroupHeading }: Option): string | undefined {
  return helpGroupHeading?.replace(':', '');
}

function commandSection(command: Command): string {
  const operands = command.registeredArguments.map((operand) => {
    const name = `${operand.name().toUpperCase()}${operand.variadic ? '...' : ''}`;
    return [operand.required ? name : `[${name}]`, operand.description] as const;
  });
  const own = command.options.filter((option) => !headingOf(option) && option.long !== '--json');
  const rows = [
    ...operands.map(([name, text]) => [code(name), prose(text)]),
    ...own.map((option) => {
      const usual =
        typeof option.defaultValue === 'string' && `; ${code(option.defaultValue)} by default`;
      return [usageOf(option), prose(option.description) + (usual || '')];
    }),
  ];
  const groups = [...new Set(command.options.flatMap((option) => headingOf(option) ?? []))];
  const takes = [
    ...groups.map((group) => `[${group}](#${group.toLowerCase()})`),
    ...(command.options.some(({ long }) => long === '--json') ? [code('--json')] : []),
  ];
  return [
    `### ${command.name()}`,
    `${code(['hemline', command.name(), ...operands.map(([name]) => name)].join(' '))}: ${prose(command.description())}.${takes.length > 0 ? ` It takes ${takes.join(', ')}.` : ''}`,
    ...(rows.length > 0 ? [table(['Argument', 'Meaning'], rows)] : []),
  ].join('\n\n');
}

function rangeOf({ minimum, exclusiveMinimum, maximum }: JsonSchema): string {
  if (typeof exclusiveMinimum === 'number')
    return ` above ${exclusiveMinimum}${maximum === undefined ? '' : `, to ${grouped(maximum)}`}`;
  if (minimum === undefined || minimum < 0) return '';
  const isBounded = maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return ` from ${grouped(minimum)}${isBounded ? ` to ${grouped(maximum)}` : ''}`;
}

/** The forms that a value may have in a pipeline. */
function formsOf(schema: JsonSchema): string[] {
  const { anyOf, oneOf, type, items, additionalProperties: entry, properties } = schema;
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => code(String(choice)));
  if (anyOf ?? oneOf) return [...new Set((anyOf ?? oneOf)!.flatMap(formsOf))];
  if (properties) return ['[its settings](#steps)'];
  const within = (inner: unknown): string => {
    const forms = formsOf(inner as JsonSchema);
    return forms.length > 1 ? `(${forms.join(', ')})` : forms[0]!;
  };
  if (Array.isArray(items)) return ['[dtype, axes]'];
  if (type === 'array') return [`list of ${within(items)}`];
  if (type === 'object') return [`mapping to ${within(entry)}`];
  return [type ?? []].flat().map((own) => own + rangeOf(schema));
}

/** As formsOf, but a list of the forms before it does not spell them out again. */
function typeOf(schema: JsonSchema): string {
  const forms = formsOf(schema);
  const isOneOrMore = schema.anyOf?.at(-1)?.type === 'array';
  return (isOneOrMore ? [...forms.slice(0, -1), 'or a list'] : forms).join(', ');
}

function stepSection({ kind, summary, examples, fields, shorthand }: StepDescription): string {
  const rows = fields.map(({ name, help, schema, isRequired, isLearned }) => {
    const facts = [
      isRequired && 'required',
      name === shorthand && 'may stand alone',
      isLearned && 'learned from `train` unless given',
    ];
    return [code(name), [prose(help), ...facts].filter(Boolean).join('; '), typeOf(schema)];
  });
  return [
    `### ${kind}`,
    `${summary} For example: ${examples.map(code).join(', ')}.`,
    ...(rows.length > 0 ? [table(['Setting', 'Meaning', 'Values'], rows)] : []),
  ].join('\n\n');
}

/** Markdown, which Prettier has yet to lay out. */
export function referenceText(): string {
  const { properties } = JSON.parse(jsonSchemaText()) as { properties: Record<string, JsonSchema> };
  const cells = (key: keyof Settings): string[] => {
    const { usual } = valuesOf(key);
    return [
      prose(SETTINGS[key].help) + (usual === undefined ? '' : `; ${code(usual)} by default`),
      typeOf(properties[flagName(key)]!),
    ];
  };
  const flags = [...READING, ...LAYOUT, ...WRITING].map((make) => make());
  const keyOf = (option: Option) => option.attributeName() as keyof Settings;
  const groups = [...new Set(flags.map(headingOf))].flatMap((group) => [
    `### ${group}`,
    table(
      ['Flag', 'Meaning', 'Values'],
      flags
        .filter((option) => headingOf(option) === group)
        .map((option) => [usageOf(option), ...cells(keyOf(option))]),
    ),
  ]);
  const unflagged = SETTING_KEYS.filter((key) => !flags.map(keyOf).includes(key)).map((key) => [
    code(flagName(key)),
    ...cells(key),
  ]);
  return `${[
    INTRODUCTION,
    '## Commands',
    ...makeProgram({}, () => undefined).commands.map(commandSection),
    '## Settings',
    "Each flag is also a pipeline's key, without its dashes, and the library's in camel case. The values are as a pipeline holds them, where a mapping is by the name of a column or a split.",
    ...groups,
    '### Keys without a flag',
    table(['Key', 'Meaning', 'Values'], unflagged),
    '## Steps',
    '[Steps](steps.md) explains them. A transform has the settings of the step of its kind, with `kind` in place of `column`.',
    ...describeKinds().map(stepSection),
  ].join('\n\n')}\n`;
}
