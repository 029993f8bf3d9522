// One batch of one column, as the router lays it out.
import { counted } from '../base/wording.js';
import type { Batch } from '../columns/batch.js';
import { holdsImages } from '../columns/images.js';
import { IntList } from '../columns/values.js';
import { firstSplit } from '../plan/element-spec.js';
import { PackAssigner, shuffleKey } from '../plan/packing/assign.js';
import { packsOf } from '../plan/packing/pattern.js';
import { packedSizes } from '../plan/packing/splits.js';
import { Router, type Routes } from '../plan/route.js';
import { strategyFor } from '../plan/strategies/list.js';
import { cellsOf, lastRaggedAxis, packWidths, paddedShape, padsLeft } from '../plan/types.js';
import type { BatchLine, BatchPicture, Input } from './api.js';
import { itemText } from './cell-text.js';
import { columnIndex } from './row-filters.js';
import { placeInFile } from './row-page.js';
import type { PlannedRows } from './selection.js';
import { thumbnailOf } from './thumbnail.js';

const MOST_LINES = 48;
/** How many values in one picture get their text. The rest are drawn as cells without text. */
const MOST_TEXTS = 4096;
const ITEM_CHARACTERS = 12;
const THUMBNAIL_PIXELS = 160;

/** A pack's lines, from those of its sequences. */
function joinSequences(sequences: BatchPicture['records']): BatchPicture['records'][number] {
  const [{ lines, moreLines }] = sequences as [BatchPicture['records'][number]];
  const joined = lines.map((_, at): BatchLine => {
    const parts = sequences.map(({ lines: own, place }) => ({ ...own[at]!, place }));
    const isWhole = (part: BatchLine): boolean => part.texts.length === part.kept;
    const spelt = parts.every(isWhole)
      ? parts
      : parts.slice(0, parts.findIndex((part) => !isWhole(part)) + 1);
    return {
      before: 0,
      kept: parts.reduce((sum, { kept }) => sum + kept, 0),
      after: 0,
      texts: spelt.flatMap(({ texts }) => texts),
      segments: parts.map(({ kept, place, texts }) => ({
        length: kept,
        place,
        text: texts.join(' '),
      })),
    };
  });
  return { place: counted(sequences.length, 'sequence'), lines: joined, moreLines };
}

export function batchPicture(
  { plan, patterns, rows: dataset }: PlannedRows,
  { column: name, bucket, size, index: batchIndex }: Omit<Input<'batch'>, 'draft'>,
): BatchPicture {
  const index = columnIndex(dataset, name);
  const planned = plan.columns[index]!;
  const padded = strategyFor(plan).pads;
  const shape = paddedShape(planned, plan.buckets[bucket]!);
  const last = Math.max(0, lastRaggedAxis(planned));
  const router = new Router(plan, dataset);
  const split = router.splits.indexOf(firstSplit(plan));
  const padText = JSON.stringify(planned.padValue);
  const textsPerLine = Math.ceil(
    MOST_TEXTS / size / Math.min(MOST_LINES, cellsOf(shape.slice(0, last))),
  );

  function draw(
    batch: Batch,
    routes: Routes,
    record: number,
  ): { lines: BatchLine[]; moreLines: number } {
    const column = batch.columns[index]!;
    const lines: BatchLine[] = [];
    let moreLines = 0;
    const textOf = (level: number, item: number): string => {
      const text = itemText(column, level, item, ITEM_CHARACTERS);
      return text === 'null' && level === column.levels.length ? padText : text;
    };
    const addPadding = (count: number): void => {
      const drawnLines = Math.min(count, MOST_LINES - lines.length);
      for (let line = 0; line < drawnLines; line++)
        lines.push({ before: 0, kept: 0, after: 0, outcome: 'padding', texts: [] });
      moreLines += count - drawnLines;
    };
    const addList = (list: number, axis: number, cut: boolean): void => {
      const { offsets } = column.levels[axis]!;
      const dimension = planned.dimensions[axis]!;
      const [first, length] = [offsets[list]!, offsets[list + 1]! - offsets[list]!];
      const start = router.keptStart(routes, record, dimension, length);
      const kept = router.keptCount(routes, record, dimension, length);
      // The items of a split row that lie outside this record are in other records, not lost.
      const lost = dimension !== routes.divided[record];
      if (axis === last) {
        if (lines.length === MOST_LINES) {
          moreLines++;
          return;
        }
        const head = router.keptHead(planned, length, kept);
        const placeOf = (item: number): number =>
          head === undefined ? start + item : item < head ? item : length - kept + item;
        const texts = Array.from({ length: cut ? 0 : Math.min(kept, textsPerLine) }, (_, item) =>
          textOf(axis + 1, first + placeOf(item)),
        );
        const [before, after] = lost ? [start, length - start - kept] : [0, 0];
        lines.push({ before, kept, after, outcome: cut ? 'cut' : undefined, texts });
        return;
      }
      const padding =
        padded && !cut ? (shape[axis]! - kept) * cellsOf(shape.slice(axis + 1, last)) : 0;
      if (plan.padSide === 'left') addPadding(padding);
      for (let item = 0; item < length; item++) {
        const outside = item < start || item >= start + kept;
        if (!outside || lost) addList(first + item, axis + 1, cut || outside);
      }
      if (plan.padSide === 'right') addPadding(padding);
    };
    const row = routes.rows[record]!;
    if (column.levels.length > 0) addList(row, 0, false);
    else lines.push({ before: 0, kept: 1, after: 0, texts: [textOf(0, row)] });
    return { lines, moreLines };
  }

  // A pack of images is drawn as cells, as any other pack is.
  const drawsImages = holdsImages(dataset.columns[index]!) && !patterns;
  function drawImage(
    batch: Batch,
    routes: Routes,
    record: number,
  ): Omit<BatchPicture['records'][number], 'place'> {
    const thumbnail = thumbnailOf(
      dataset.columns,
      batch,
      index,
      routes.rows[record]!,
      THUMBNAIL_PIXELS,
    );
    if (!thumbnail) return { lines: [], moreLines: 0 };
    const along = (axis: number, length: number): [start: number, count: number] => [
      router.keptStart(routes, record, planned.dimensions[axis]!, length),
      router.keptCount(routes, record, planned.dimensions[axis]!, length),
    ];
    const [[top, height], [left, width]] = [along(0, thumbnail.height), along(1, thumbnail.width)];
    return { lines: [], moreLines: 0, image: { thumbnail, kept: { top, left, height, width } } };
  }

  const total = plan.splits[split]!.records[bucket]!;
  const wanted = Math.min(size, total - batchIndex * size);
  /**
   * Each record of this split and bucket, with the sort key that decides its order in the output.
   */
  function* candidates(): Generator<{ key: number; draw: () => BatchPicture['records'][number] }> {
    const own = new Router(plan, dataset);
    const packs = patterns && new PackAssigner(patterns, plan.seed);
    let [all, passed, at] = [0, 0, 0];
    for (const structure of dataset.structures()) {
      const routes = own.route(structure);
      const sizes =
        packs && packedSizes((group) => own.keptLengths(routes, group), packWidths(plan).widths);
      let batch: Batch | undefined;
      for (let record = 0; record < routes.count; record++, all++) {
        if (routes.splits[record] !== split || routes.buckets[record] !== bucket) continue;
        const number = packs?.next(split, sizes![record]!) ?? all;
        yield {
          key: plan.shuffle ? shuffleKey(plan.seed, number) : passed++,
          draw: () => ({
            ...(drawsImages ? drawImage : draw)((batch ??= dataset.batchAt(at)), routes, record),
            place: placeInFile(structure, routes.rows[record]!),
          }),
        };
      }
      at++;
    }
  }
  const keys = new IntList();
  const firstPack = patterns && packsOf(patterns.slice(0, split).flat());
  if (patterns)
    for (let pack = 0; pack < total; pack++) keys.push(shuffleKey(plan.seed, firstPack! + pack));
  else if (plan.shuffle) for (const { key } of candidates()) keys.push(key);
  const first = batchIndex * size;
  const shown = plan.shuffle
    ? new Uint32Array(keys.toArray()).toSorted().subarray(first, first + size)
    : Array.from({ length: Math.max(0, wanted) }, (_, at) => first + at);
  const drawn = new Map(Array.from(shown, (key): [number, BatchPicture['records']] => [key, []]));
  for (const candidate of candidates()) {
    if (!plan.shuffle && candidate.key >= first + size) break;
    drawn.get(candidate.key)?.push(candidate.draw());
  }
  const records = [...drawn.values()].map((own) => (patterns ? joinSequences(own) : own[0]!));
  const slots = patterns && !planned.shape.includes(null) ? packWidths(plan).slots : 1;
  const width = padded ? (shape[last] ?? 1) * slots : null;
  return {
    total,
    width,
    padSide: padded && padsLeft(plan, index) ? 'left' : 'right',
    padText,
    frame: drawsImages && padded ? { height: shape[0]!, width: shape[1]! } : undefined,
    records,
  };
}
