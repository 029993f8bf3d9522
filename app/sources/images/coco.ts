// A COCO file as a row for each of its images. Only the boxes are held in memory, not the file.
import { DataError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import { numbersFrom } from '../../columns/origin.js';
import { valuesOf } from '../../columns/values.js';
import { FileBytes, textStart } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { itemBlocks, peekJson } from '../json/blocks.js';
import { skimMembers, type Member } from '../json/layout.js';
import type { Chunk, SourceFile } from '../source.js';
import { statedSize, type AnnotatedRows, type Annotation } from './annotated-rows.js';
import type { Box } from './upright-boxes.js';

const IMAGES_IN_CHUNK = 64;
/** What an annotation may hold beside its box, and Hemline does not read. */
const OTHER_SHAPES = ['segmentation', 'keypoints'];

type Item = Record<string, unknown>;
type Image = Annotation & { id: string; line: number };

/** JSON.parse would round an id beyond 2^53, so those are put in quotes first. */
function parseItem(text: string): Item {
  return { ...JSON.parse(text.replace(/("(?:image_)?id"\s*:\s*)(\d{16,})/g, '$1"$2"')) } as Item;
}

async function* itemsOf(
  bytes: FileBytes,
  member?: Member,
): AsyncGenerator<[item: Item, line: number][]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const { text, spans, lines } of member ? itemBlocks(bytes, member.start, ']') : [])
    yield Array.from(lines, (line, at) => {
      try {
        return [parseItem(decoder.decode(text.subarray(spans[at * 2], spans[at * 2 + 1]))), line];
      } catch {
        throw new DataError(
          `${bytes.path} line ${line}: an item of ${quoted(member!.key)} is not JSON in UTF-8. Export the file again.`,
        );
      }
    });
}

function cornersOf(bbox: unknown): Box | undefined {
  const numbers = (Array.isArray(bbox) ? bbox : []).map((own) => parseFloat(String(own)));
  if (numbers.length !== 4 || !numbers.every(Number.isFinite)) return undefined;
  const [x, y, width, height] = numbers as Box;
  return [x, y, x + width, y + height];
}

/** The images by their ids, without their boxes. */
async function readImages(bytes: FileBytes, member: Member): Promise<Map<string, Image>> {
  const images = new Map<string, Image>();
  for await (const items of itemsOf(bytes, member))
    for (const [item, line] of items) {
      const [id, name] = [String(item.id), item.file_name ?? item.coco_url];
      if (images.has(id))
        throw new DataError(
          `${bytes.path} line ${line}: two images have the id ${id}, so their boxes cannot be told apart. Export the file again.`,
        );
      images.set(id, {
        file: bytes.path,
        names: [String(name)],
        size: statedSize(item.width, item.height),
        objects: [],
        problem: typeof name === 'string' ? undefined : 'this image has no file_name. Add one.',
        id,
        line,
      });
    }
  return images;
}

async function readAnnotations(bytes: FileBytes, job: Job): Promise<Image[]> {
  const start = await peekJson(bytes, textStart(bytes.head));
  const object = start.character === '{' ? await skimMembers(bytes, start) : undefined;
  const list = (key: string): Member | undefined =>
    object?.members.find((own) => own.key === key && own.opener === '[');
  if (!list('images'))
    throw new DataError(
      `${bytes.path} has no list "images", so it is no COCO file. Leave out the format, or name another.`,
    );
  const images = await readImages(bytes, list('images')!);
  const classes = new Map<string, string>();
  for await (const items of itemsOf(bytes, list('categories')))
    // A category without a name goes by its id.
    for (const [{ id, name }] of items) classes.set(String(id), String(name || id));

  const [unread, strays] = [new Set<string>(), [] as string[]];
  for await (const items of itemsOf(bytes, list('annotations'))) {
    for (const [item, line] of items) {
      const [imageId, classId] = [String(item.image_id), String(item.category_id)];
      const [image, name, box] = [images.get(imageId), classes.get(classId), cornersOf(item.bbox)];
      for (const key of OTHER_SHAPES) if (Object.keys(item[key] ?? {}).length > 0) unread.add(key);
      if (!image) strays.push(imageId);
      else if (box && name !== undefined)
        image.objects.push({ box, name, flag: Number(item.iscrowd) > 0 });
      else
        image.problem ??= `its annotation on line ${line} has ${box ? `the category_id ${classId}, which "categories" lacks` : 'no bbox of four numbers'}. Correct it.`;
    }
    await job.pause();
  }
  if (strays.length > 0)
    job.notice(
      `Left out ${counted(strays.length, 'annotation')} of ${bytes.path}, whose image_id is not among its images: ${listed([...new Set(strays)], 3)}.`,
    );
  if (unread.size > 0)
    job.notice(
      `Only the boxes of ${bytes.path} are read, and not its ${[...unread].join(' or ')}.`,
      'other shapes',
    );
  return [...images.values()];
}

/** COCO's own evaluation needs the ids. They are numbers, unless the file has some that are not. */
function idColumn(images: readonly Image[], areNumbers: boolean): Column {
  const ids = images.map(({ id }) => id);
  const values = areNumbers
    ? valuesOf('int64', BigInt64Array.from(ids, BigInt))
    : textValues('string', ids);
  return { name: 'image_id', dtype: values.dtype, levels: [], values };
}

export async function* cocoChunks(
  file: SourceFile,
  rows: AnnotatedRows,
  job: Job,
): AsyncGenerator<Chunk> {
  const bytes = await FileBytes.open(file.path, file.sizeBytes);
  const images = await readAnnotations(bytes, job).finally(() => bytes.close());
  const areNumbers = images.every(({ id }) => /^-?\d{1,18}$/.test(id));
  for (let done = 0; done < images.length;) {
    const some = images.slice(done, done + IMAGES_IN_CHUNK);
    const lines = Float64Array.from(some, ({ line }) => line);
    const origin = { file: file.path, lines, numbers: numbersFrom(done + 1, some.length) };
    const readBytes = (file.sizeBytes * (done += some.length)) / images.length;
    yield await rows.chunk(some, 'iscrowd', origin, readBytes, [idColumn(some, areNumbers)]);
  }
}
