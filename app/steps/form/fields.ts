// Finds in a kind's declaration the fields of its form, and the control that suits each.
import * as z from 'zod';
import { FIELD_CONTROLS, type FieldControl, type StepKind } from '../kind.js';

export interface FormField {
  /** The setting's name or, inside a mapping with fixed keys, one such as `answer.text`. */
  name: string;
  help: string;
  control: FieldControl | 'columns' | 'path' | 'choice' | 'text';
  choices?: string[];
  isRequired: boolean;
  /** Hemline fills it in, to pin what the step learned or the files that it read. */
  isPinned: boolean;
}

export interface DeclaredField extends FormField {
  schema: z.ZodType;
  takesList: boolean;
}

export const CHECKSUMS = ['sha256', 'checksums'];

function innerSchemas(schema: z.core.$ZodType): readonly z.core.$ZodType[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return [schema.unwrap()];
  if (schema instanceof z.ZodPipe) return [schema.in, schema.out];
  if (schema instanceof z.ZodArray) return [schema.element];
  return schema instanceof z.ZodUnion ? schema.options : [];
}

/** The schema, and all those that it wraps or offers as alternatives. */
export function layersOf(schema: z.core.$ZodType): z.core.$ZodType[] {
  return [schema, ...innerSchemas(schema).flatMap(layersOf)];
}

export function controlOf(schema: z.core.$ZodType): FieldControl | undefined {
  return layersOf(schema)
    .map((layer) => FIELD_CONTROLS.get(layer)?.control)
    .find(Boolean);
}

/** Undefined unless the schema takes only a few fixed values. */
function choicesOf(schema: z.ZodType): string[] | undefined {
  const leaves = layersOf(schema).filter((layer) => innerSchemas(layer).length === 0);
  const choices = leaves.map((leaf) => {
    if (leaf instanceof z.ZodBoolean) return [true, false];
    if (leaf instanceof z.ZodEnum) return leaf.options;
    return leaf instanceof z.ZodLiteral ? [...leaf.values] : undefined;
  });
  return choices.includes(undefined) ? undefined : choices.flat().map(String);
}

/** The settings that the kind passes through `locate`. */
function pathSettings(kind: StepKind, names: readonly string[]): Set<string> {
  const located = new Set<string>();
  const probes = Object.fromEntries(names.map((name) => [name, `/${name}`]));
  kind.files?.(probes, (path) => (located.add(path.slice(1)), path));
  return located;
}

/** Empty for a kind whose settings are a mapping from the user's own names. */
export function fieldsOf(kind: StepKind): DeclaredField[] {
  if (!(kind.settings instanceof z.ZodObject)) return [];
  const shape = kind.settings.shape as Record<string, z.ZodType>;
  const paths = pathSettings(kind, Object.keys(shape));
  const pinned = new Set([...(kind.learns ?? []), 'learned', ...CHECKSUMS]);
  const fieldOf = (name: string, schema: z.ZodType, outer = schema): DeclaredField => {
    const takesList = layersOf(schema).some((layer) => layer instanceof z.ZodArray);
    const [declared, choices] = [controlOf(schema), choicesOf(schema)];
    const control = declared ?? (paths.has(name) ? 'path' : choices ? 'choice' : 'text');
    return {
      name,
      help: outer.description ?? '',
      control: control === 'column' && takesList ? 'columns' : control,
      choices,
      isRequired: !outer.safeParse(undefined).success,
      isPinned: pinned.has(name),
      schema,
      takesList,
    };
  };
  return Object.entries(shape).flatMap(([name, schema]) => {
    const parts = layersOf(schema).find((layer) => layer instanceof z.ZodObject)?.shape;
    if (!parts) return fieldOf(name, schema);
    return Object.entries(parts).map(([part, own]) =>
      fieldOf(`${name}.${part}`, own as z.ZodType, schema),
    );
  });
}
