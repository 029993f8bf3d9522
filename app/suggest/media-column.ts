// Finds the column that holds clips or images: as paths, as names, as bytes or as Hugging Face structs.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { StepItem } from '../config/step-item.js';
import { audioFormat } from '../media/audio-format.js';
import { imageFormat } from '../media/image-format.js';
import { MEDIA, type Medium } from '../sources/media/media.js';
import { freeName, namesOf } from './offer.js';
import { entriesOf } from './outcomes.js';
import { scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';

const FORMAT_OF = { audio: audioFormat, image: imageFormat };
const EXTENSIONS = { audio: ['.wav', '.flac', '.mp3', '.ogg'], image: ['.jpg', '.png', '.jpeg'] };
const MOST_ENTRIES = 200;

export interface MediaColumn {
  /** What to give the step that decodes them, once `steps` have run. */
  name: string;
  /** The columns that it stands for. */
  columns: SampledColumn[];
  steps: StepItem[];
}

function heldInRows(sample: Sample, medium: Medium): MediaColumn | undefined {
  const isFile = ({ values: [first] }: SampledColumn): unknown =>
    first instanceof Uint8Array && FORMAT_OF[medium](Buffer.from(first));
  const isSamples = ({ name }: SampledColumn): boolean =>
    medium === 'audio' &&
    name.endsWith('/array') &&
    namesOf(sample.columns).includes(name.replace(/array$/, 'sampling_rate'));
  const column = scalarsOf(sample).find(isFile) ?? sample.columns.find(isSamples);
  if (!column) return undefined;
  const name = column.name.replace(/\/(bytes|array)$/, '');
  const columns = sample.columns.filter((own) => own === column || own.name.startsWith(`${name}/`));
  return { name, columns, steps: [] };
}

/** A table may name its files without their folder, or without their extension. */
function namedInRows(sample: Sample, medium: Medium): MediaColumn | undefined {
  const home = path.dirname(sample.fileOfRow[0]!);
  const folders = entriesOf(home)
    .slice(0, MOST_ENTRIES)
    .filter((entry) => statSync(entry, { throwIfNoEntry: false })?.isDirectory())
    .map((entry) => `${path.basename(entry)}/`);
  for (const column of scalarsOf(sample)
    .filter((own) => own.isString || own.isInteger)
    .slice(0, 8)) {
    const hasExtension = column.matching(MEDIA[medium].name) > 0.9;
    const first = String(column.values[0]);
    if (hasExtension && (existsSync(first) || existsSync(path.resolve(home, first))))
      return { name: column.name, columns: [column], steps: [] };
    if (!hasExtension && (column.distinct < sample.rows || column.words > 1)) continue;
    for (const folder of ['', ...folders])
      for (const extension of hasExtension ? [''] : EXTENSIONS[medium]) {
        const isThere = (value: unknown): boolean =>
          existsSync(path.join(home, folder + String(value) + extension));
        if (!column.values.slice(0, 3).every(isThere)) continue;
        const name = freeName(sample, medium);
        const text = `${folder.replace(/[{}]/g, '$&$&')}{${column.name}}${extension}`;
        return { name, columns: [column], steps: [{ template: { into: name, text } }] };
      }
  }
  return undefined;
}

export function findMedia(sample: Sample, medium: Medium): MediaColumn | undefined {
  const own = sample.columns.find(({ name }) => name === medium);
  if (own?.isString && own.matching(MEDIA[medium].name) > 0.9 && existsSync(own.texts[0]!))
    return { name: medium, columns: [own], steps: [] };
  return heldInRows(sample, medium) ?? namedInRows(sample, medium);
}

/** The column of text that says what is in each clip or image. */
export function transcriptOf(sample: Sample, { columns }: MediaColumn): SampledColumn | undefined {
  const strings = scalarsOf(sample).filter((own) => own.isString && !columns.includes(own));
  // Of two spellings, as LJSpeech has them, the later is the one that was spoken.
  return (
    strings.find((own) => own.isNamed(/^(text|sentence|transcript(ion)?|caption)$/)) ??
    strings.findLast((own) => own.words >= 2 && own.distinct * 2 > sample.rows)
  );
}
