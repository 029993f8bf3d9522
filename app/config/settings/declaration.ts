// What is declared of each setting. The config's schema, the flags, the help, the JSON Schema, the
// window's controls and the pinned pipeline are all derived from these declarations.
import type * as z from 'zod';
import type { Strategy } from '../values.js';
import type { FlagSyntax } from './flag-syntax.js';

/**
 * The earliest stage of a job whose result a setting changes. A window repeats its work from there.
 * The `machine` settings change how the work is done, and no result.
 */
export type Stage = 'read' | 'steps' | 'layout' | 'write' | 'machine';

export interface Flag {
  /** Its section of --help, which also decides the commands that take it. */
  heading: 'Reading' | 'Layout' | 'Losses' | 'Writing';
  /** What --help calls its value. A flag without one is a switch. */
  value?: string;
  /** Plain text by default. */
  syntax?: FlagSyntax;
  /** Its name, where that is not the key's. */
  name?: string;
  short?: string;
}

export type Place =
  | 'the left pane'
  | 'the right pane'
  | "a column's line"
  | 'Reading options'
  | 'Layout'
  | 'More layout options'
  | 'Losses and budget'
  | 'Splits'
  | 'Output options';

export interface Control {
  label: string;
  /** Where the window shows it. */
  place: Place;
  /** The values to choose from, with their labels; or `columns`, for a column of the data. */
  choices?: readonly (readonly [value: string | boolean, label: string])[] | 'columns';
  /** What the control shows while the setting has no value. */
  unset?: string;
  /** The control has its own component, because it needs more than one plain field. */
  custom?: true;
}

export interface Declaration<Schema extends z.ZodType = z.ZodType, Key extends string = string> {
  schema: Schema;
  stage: Stage;
  /** One line. The schema's choices and default are added to it, so they are not written here. */
  help: string;
  /** Without one, only a pipeline or the library can give the setting. */
  flag?: Flag;
  control?: Control;
  /** The checked value as a pipeline holds it, where the schema changes its form. */
  written?(value: z.output<Schema>): z.input<Schema>;
  /** The value names columns, so the setting is reset when the window opens other data. */
  namesColumns?: true;
  /** The only strategy that uses it. */
  strategy?: Strategy;
  /**
   * The setting concerns this run's files or machine, so it is not copied as given into the
   * output's pipeline.yaml.
   */
  local?: true;
  /** The saved pipeline's settings that `hemline run` discards when this one is overridden. */
  outdates?: readonly Key[] | ((value: unknown, saved: Record<string, unknown>) => readonly Key[]);
}

/** Preserves the types of the schema and of the `outdates` keys, so the table can check them. */
export function setting<Schema extends z.ZodType, const Key extends string = never>(
  declaration: Declaration<Schema, Key>,
): Declaration<Schema, NoInfer<Key>> {
  return declaration;
}

/** Choices whose labels are the values themselves. */
export function asLabels(values: readonly string[]): [string, string][] {
  return values.map((value) => [value, value]);
}
