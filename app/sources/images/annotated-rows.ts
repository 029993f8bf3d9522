// Makes rows of annotated images: each image's path, and its boxes on the upright picture.
import { counted, listed, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { columnOf, textValues } from '../../columns/builder.js';
import type { Size } from '../../columns/images.js';
import { placeOf, type Origin } from '../../columns/origin.js';
import { valuesOf, type Values } from '../../columns/values.js';
import { readFileHeader } from '../../media/image-header.js';
import { inOrder } from '../../system/in-order.js';
import type { Job } from '../../system/job.js';
import type { RowFault } from '../../system/native.js';
import type { Chunk } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';
import { ImageFinder, rootOf } from './image-finder.js';
import { frameOf, turnBox, type Box } from './upright-boxes.js';

const FILES_AT_ONCE = 4;

export interface Annotation {
  /** The file that holds it, and the names that its image may have, the likeliest first. */
  file: string;
  names: string[];
  size?: Size;
  objects: { box: Box; name: string; flag: boolean }[];
  /** What makes it a bad row, with the remedy. */
  problem?: string;
}

type Row = Annotation & { image?: string; isUnsure?: boolean };

/** A size of 0 is what a tool writes when it does not know. */
export function statedSize(width: unknown, height: unknown): Size | undefined {
  return Number(width) > 0 && Number(height) > 0
    ? { width: Math.round(Number(width)), height: Math.round(Number(height)) }
    : undefined;
}

function columnsOf(rows: readonly Row[], flagName: string): Column[] {
  const listsOf = (
    name: string,
    values: (objects: Row['objects']) => Values,
    inner: number[] = [],
  ): Column =>
    columnOf(
      name,
      rows.map(({ objects }) => ({ shape: [objects.length, ...inner], values: values(objects) })),
    );
  const paths = textValues(
    'string',
    rows.map(({ image }) => image ?? ''),
  );
  return [
    { name: 'image', dtype: 'string', levels: [], values: paths },
    listsOf(
      'boxes',
      (own) => valuesOf('float32', Float32Array.from(own.flatMap(({ box }) => box))),
      [4],
    ),
    listsOf('classes', (own) =>
      textValues(
        'string',
        own.map(({ name }) => name),
      ),
    ),
    listsOf(flagName, (own) =>
      valuesOf(
        'bool',
        Uint8Array.from(own, ({ flag }) => Number(flag)),
      ),
    ),
  ];
}

/** One for a job, since what it says at the end is about all the job's files. */
export class AnnotatedRows {
  readonly #finder = new ImageFinder();
  readonly #unsure: string[] = [];
  #turned = 0;

  /** `flagName` is what the format calls its flag on a box, and `others` are further columns. */
  async chunk(
    annotations: readonly Annotation[],
    flagName: string,
    origin: Origin,
    readBytes: number,
    others: readonly Column[] = [],
  ): Promise<Chunk> {
    const [rows, faults]: [Row[], RowFault[]] = [[], []];
    for await (const own of inOrder(annotations, FILES_AT_ONCE, (item) => this.#rowOf(item))) {
      const row = rows.push(own) - 1;
      if (own.problem) faults.push({ kind: 'annotation', row, found: own.problem, expected: '' });
      if (own.isUnsure) this.#unsure.push(placeOf(origin, row));
    }
    return chunkWithFaults([...columnsOf(rows, flagName), ...others], faults, origin, readBytes);
  }

  announce(job: Job): void {
    this.#finder.noticeUnused(job);
    if (this.#turned > 0)
      job.notice(
        `The boxes of ${counted(this.#turned, 'image')} were drawn before the EXIF tag turned the picture, and were turned with it.`,
      );
    if (this.#unsure.length > 0)
      job.notice(
        `For ${counted(this.#unsure.length, 'image')} that an EXIF tag turns, the annotation's size cannot tell whether the boxes were drawn before or after that: ${listed(this.#unsure, 3)}. They are taken to be on the upright picture. Check them in the window.`,
      );
  }

  async #rowOf(annotation: Annotation): Promise<Row> {
    const { file, names, size, objects } = annotation;
    const bad = (problem: string): Row => ({ ...annotation, problem });
    if (annotation.problem) return annotation;
    let found: string[] = [];
    for (const name of names) if (found.length === 0) found = this.#finder.find(file, name);
    const [image, other] = found;
    if (!image)
      return bad(
        `the image ${quoted(names.at(-1)!)} is not in ${rootOf(file)}, nor below it. Put it there, or remove this annotation.`,
      );
    if (other)
      return bad(`its image may be ${image} or ${other}. Remove one, or name it with its folder.`);
    // The step that decodes the image says what is wrong with it.
    const header = await readFileHeader(image).catch(() => undefined);
    if (!header || objects.length === 0) return { ...annotation, image };
    const frame = frameOf(header, size);
    if (frame === 'neither')
      return bad(
        `its boxes were drawn on ${size!.width} x ${size!.height} pixels, and ${image} has ${header.width} x ${header.height}. Use the image that they were drawn on, or correct the size.`,
      );
    if (frame !== 'stored') return { ...annotation, image, isUnsure: frame === 'unknown' };
    this.#turned++;
    return {
      ...annotation,
      image,
      objects: objects.map((own) => ({ ...own, box: turnBox(own.box, header) })),
    };
  }
}
