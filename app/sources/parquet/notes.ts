// Parquet has no type for a tensor, a duration or a named class. Arrow and Hugging Face datasets
// describe those in the file's key-value metadata.
import { reasonOf } from '../../base/errors.js';
import type { Traits } from '../../columns/traits.js';
import type { TensorLayout } from '../arrow/tensors.js';
import type { Reading } from '../source.js';
import type { ParquetSchema } from './schema.js';

export interface Notes {
  traits: Map<string, Traits>;
  tensors: Map<string, TensorLayout>;
}

/** The files of one data set have the same notes, which are slow to decode. */
let last: { arrow?: string; huggingFace?: string; notes: Promise<Notes> } | undefined;

async function decodeNotes(arrow?: string, huggingFace?: string): Promise<Notes> {
  const found: Notes = { traits: new Map(), tensors: new Map() };
  if (!arrow && !huggingFace) return found;
  const { classNamesIn, decodeSchema, leavesIn, timeUnitOf } = await import('../arrow/schema.js');
  const schema = arrow ? decodeSchema(Buffer.from(arrow, 'base64')) : undefined;
  for (const { name, type, tensor } of schema ? leavesIn(schema) : []) {
    // Where Parquet has a unit of its own, the reader puts that in the place of this one.
    const timeUnit = timeUnitOf(type);
    if (timeUnit) found.traits.set(name, { timeUnit });
    if (tensor) found.tensors.set(name, tensor);
  }
  for (const [name, traits] of classNamesIn(huggingFace ?? schema?.metadata?.get('huggingface')))
    found.traits.set(name, traits);
  return found;
}

/** The values can be read without the notes, so notes that cannot be decoded only cause a notice. */
export async function readNotes({ notes }: ParquetSchema, { file, job }: Reading): Promise<Notes> {
  const [arrow, huggingFace] = [notes.get('ARROW:schema'), notes.get('huggingface')];
  if (!last || last.arrow !== arrow || last.huggingFace !== huggingFace)
    last = { arrow, huggingFace, notes: decodeNotes(arrow, huggingFace) };
  const { traits, tensors } = await last.notes.catch((error: unknown): Notes => {
    job.notice(
      `${file.path}: its Arrow schema could not be read (${reasonOf(error)}), so each column is as Parquet stores it. A tensor is then flat, and a 128-bit integer is bytes.`,
      'notes',
    );
    return { traits: new Map(), tensors: new Map() };
  });
  // Each file adds its own traits.
  return { traits: new Map(traits), tensors };
}
