import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { DataError, messageOf } from '../base/errors.js';
import { DTYPES } from '../columns/dtype.js';
import { partText, type Part } from '../columns/part.js';
import { FORMAT, FORMAT_WITH_IMAGE_FILES, MANIFEST_FILE, type Manifest } from './manifest.js';
import { recoverFolder } from './staging.js';

const count = z.int().min(0);
const counts = (...keys: string[]): Record<string, typeof count> =>
  Object.fromEntries(keys.map((key) => [key, count]));
const tensor = z.object({
  key: z.string(),
  dtype: z.enum(DTYPES),
  encoding: z.enum(['int64', 'float', 'bytes', 'raw']),
  codec: z.enum(['png', 'jpeg']).optional(),
  shapeKey: z.string().optional(),
  rowLengthKeys: z.array(z.string()).optional(),
});
const padding = z.object({
  length: z.string(),
  rowLengths: z.array(z.object({ axis: count, name: z.string() })),
});
const column = z.object({
  name: z.string(),
  shape: z.array(count.nullable()),
  jagged: z.array(count),
  dimensions: z.array(count.nullable()),
});

/** The parts of a manifest that reading the shards relies on. */
const readable = z
  .object({
    storage: z.object({
      columns: z.array(
        z.object({ values: tensor, valid: tensor.optional(), padding: padding.optional() }),
      ),
    }),
    plan: z.object({
      columns: z.array(column),
      buckets: z.array(z.object({ widths: z.array(count) })),
      splits: z.array(z.object({ name: z.string(), records: z.array(count) })),
    }),
    shards: z.array(
      z.object({
        name: z.string().regex(/^\w[\w.-]*$/),
        split: z.string(),
        checksum: z.string(),
        ...counts('bucket', 'records', 'bytes'),
      }),
    ),
    ledger: z.object({
      rows: z.object(counts('read', 'kept', 'dropped', 'skipped')),
      records: count,
      steps: z
        .array(
          z.object({
            kind: z.string(),
            ...counts('rowsIn', 'rowsOut'),
            removed: z.record(z.string(), count),
          }),
        )
        .min(1)
        .optional(),
      columns: z.array(
        z.object(counts('read', 'filled', 'repeated', 'written', 'cut', 'dropped', 'padding')),
      ),
    }),
  })
  .refine(
    ({ storage, plan, ledger }) =>
      [storage, ledger].every(({ columns }) => columns.length === plan.columns.length),
    'its lists of columns differ in length',
  );

/** Defaults for the plan's keys that a manifest of format 1 may lack. */
const PLAN_DEFAULTS = { overlap: 0, store: 'padded', shuffle: false, second: null } as const;

export async function readManifest(folder: string): Promise<Manifest> {
  await recoverFolder(folder);
  const file = path.join(folder, MANIFEST_FILE);
  if (!existsSync(file)) {
    throw new DataError(
      `${folder} has no ${MANIFEST_FILE}, so it is not an output folder. Name the one that -o was given.`,
    );
  }
  const damaged = (cause: string): DataError =>
    new DataError(
      `${file} is damaged (${cause}). Copy it again, or run the folder's pipeline.yaml into a new one.`,
    );
  const text = await readFile(file, 'utf8');
  let manifest: { format?: unknown; part?: Part } | null;
  try {
    manifest = JSON.parse(text) as typeof manifest;
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (manifest?.part)
    throw new DataError(
      `${folder} holds only part ${partText(manifest.part)} of a job. Join all the parts first, with \`hemline merge\`.`,
    );
  const format = manifest?.format;
  if (typeof format !== 'number') throw damaged('it names no format');
  if (format !== FORMAT && format !== FORMAT_WITH_IMAGE_FILES) {
    throw new DataError(
      `${folder} is in format ${format}, and this Hemline knows formats ${FORMAT} and ${FORMAT_WITH_IMAGE_FILES}. Update Hemline.`,
    );
  }
  const issue = readable.safeParse(manifest).error?.issues[0];
  if (issue) throw damaged([issue.path.join('.'), issue.message].filter(Boolean).join(': '));
  const read = manifest as Manifest;
  return { ...read, plan: { ...PLAN_DEFAULTS, ...read.plan } };
}
