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

This page lists every [command](#commands), [setting](#settings) and [step](#steps). To see how they
fit together, start with [Commands and pipelines](cli.md). The page is
[generated from the code](../CONTRIBUTING.md#the-manual), so do not edit it.`;

const AND = new Intl.ListFormat('en-GB');
/** A clause that starts with any other word may start with a value, which must keep its case. */
const CLAUSE_BREAK = /; (?=(?:an?|by|detected|give|if|its?|the|use|with|without|write|you) )/g;

function code(text: string): string {
  return `\`${text}\``;
}

/** A line of --help, with its flags and its values of the form KIND:ARG or COL=V as code. */
function prose(help: string): string {
  return help.replace(/--[a-z-]+|(?<!\S)(?:\S*[:=@?_]\w\S*?|\S+\[:\S+?)(?=[,;]?(?:\s|$))/g, code);
}

/** A line of --help as a sentence, and after it the `facts` that apply, which are sentences. */
function meaning(help: string, ...facts: (string | false | undefined)[]): string {
  const text = prose(help)
    .replace('; repeatable', '; you can repeat it')
    .replace(CLAUSE_BREAK, '. ')
    .replace(/(?<=^|\w\. |`\. )[a-z]/g, (letter) => letter.toUpperCase());
  return [text && `${text}.`, ...facts].filter(Boolean).join(' ');
}

function defaultOf(usual: unknown): string | false {
  return typeof usual === 'string' && `The default is ${code(usual)}.`;
}

function alternatives(forms: string[]): string {
  return forms.length > 1 ? `${forms.slice(0, -1).join(', ')} or ${forms.at(-1)}` : forms.join('');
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
  const ungrouped = command.options.filter(
    (option) => !headingOf(option) && option.long !== '--json',
  );
  const reading = ungrouped.filter(({ description }) =>
    READING.some((make) => make().description === description),
  );
  const own = ungrouped.filter((option) => !reading.includes(option));
  const rows = [
    ...operands.map(([name, text]) => [code(name), meaning(text)]),
    ...own.map((option) => [
      usageOf(option),
      meaning(option.description, defaultOf(option.defaultValue)),
    ]),
  ];
  const groups = [...new Set(command.options.flatMap((option) => headingOf(option) ?? []))];
  const links = groups.map((group) => `[${group}](#${group.toLowerCase()})`);
  return [
    `### ${command.name()}`,
    code(['hemline', command.name(), ...operands.map(([name]) => name)].join(' ')),
    meaning(
      command.description(),
      links.length > 0 && `It takes the flags under ${AND.format(links)}.`,
      reading.length > 0 &&
        `Of the flags under [Reading](#reading), it takes ${AND.format(reading.map(({ long }) => code(long!)))}.`,
      command.options.some(({ long }) => long === '--json') &&
        '`--json` prints the result as JSON.',
    ),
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
  if (properties) return ['a mapping of settings'];
  const within = (inner: unknown): string => {
    const forms = formsOf(inner as JsonSchema);
    return forms.length > 1 ? `(${alternatives(forms)})` : forms[0]!;
  };
  if (Array.isArray(items)) return ['[dtype, axes]'];
  if (type === 'array') return [`list of ${within(items)}`];
  if (type === 'object') return [`mapping from names to ${within(entry)}`];
  return [type ?? []].flat().map((own) => own + rangeOf(schema));
}

/** As formsOf, but a list of the forms before it does not spell them out again. */
function typeOf(schema: JsonSchema): string {
  const forms = formsOf(schema);
  const isOneOrMore = schema.anyOf?.at(-1)?.type === 'array';
  return alternatives(isOneOrMore ? [...forms.slice(0, -1), 'a list of those'] : forms);
}

function stepSection({ kind, summary, examples, fields, shorthand }: StepDescription): string {
  const rows = fields.map(({ name, help, schema, isRequired, isLearned }) => {
    const facts = [
      isRequired && 'It is required.',
      name === shorthand && `${code(`${kind}: VALUE`)} sets just this.`,
      isLearned && 'Unless you give it, it is learned from `train`.',
    ];
    return [code(name), meaning(help, ...facts), typeOf(schema)];
  });
  return [
    `### ${kind}`,
    `${summary} For example:`,
    examples.map((example) => `    ${example}`).join('\n'),
    ...(rows.length > 0 ? [table(['Setting', 'Meaning', 'Values'], rows)] : []),
  ].join('\n\n');
}

/** Markdown, which Prettier has yet to lay out. */
export function referenceText(): string {
  const { properties } = JSON.parse(jsonSchemaText()) as { properties: Record<string, JsonSchema> };
  const cells = (key: keyof Settings): string[] => {
    const { usual } = valuesOf(key);
    return [meaning(SETTINGS[key].help, defaultOf(usual)), typeOf(properties[flagName(key)]!)];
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
    'You can give each setting in three ways: as a flag such as `--pad-side`, as the key `pad-side` in a pipeline, or as `padSide` in the library. The last column shows the values as a pipeline holds them. The names in a mapping are those of columns or of splits.',
    ...groups,
    '### Keys without a flag',
    "Apart from `sources`, you seldom write these yourself. Hemline puts them in an output folder's pipeline, so that [new data is treated the same](cli.md#run-the-same-job-on-new-data).",
    table(['Key', 'Meaning', 'Values'], unflagged),
    '## Steps',
    '[Steps](steps.md) explains how steps work together, and links to the rules of each. A [transform](steps.md#transforms) takes the same settings as the step of its name, with `kind` in place of `column`.',
    ...describeKinds().map(stepSection),
  ].join('\n\n')}\n`;
}
