import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, plan, profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { folderOf, lacksShared, shared } from '../../../support/files.js';
import { coco, png, voc } from '../../../support/images.js';

const image = await png(40, 20);
const SIZE = [40, 20];
const BOX = [0, 0, 10, 10];
const boxesIn = async (sources: string, settings = {}) =>
  (await rowsOf(sources, settings)).map(({ boxes }) => boxes);
const noticesOf = async (sources: string) => (await plan({ sources })).notices.join('\n');
const splitsOf = async (sources: string) =>
  (await profile({ sources })).splits.map(({ name, rows }) => `${name} ${rows}`);

describe('COCO', () => {
  test('boxes, classes and iscrowd are one group, and an image may have none', async () => {
    const notes = coco(
      { name: 'a.png', size: SIZE, boxes: [[4, 2, 8, 6], BOX] },
      { name: 'b.png' },
    );
    const sources = folderOf({ 'a.png': image, 'b.png': image, 'notes.json': notes });
    const result = await converted(sources, {
      steps: [{ image: { column: 'image', longest: 20 } }],
    });
    expect(
      await rowsOf(result.output, { columns: ['boxes', 'classes', 'iscrowd', 'image_id'] }),
    ).toEqual([
      {
        boxes: [
          [2, 1, 6, 4],
          [0, 0, 5, 5],
        ],
        classes: ['cat', '<dog>'],
        iscrowd: [false, true],
        image_id: 0,
      },
      { boxes: [], classes: [], iscrowd: [], image_id: 1 },
    ]);
    expect(result.plan.dimensions.at(-1)!.members.map(({ column }) => column)).toEqual([
      'boxes',
      'classes',
      'iscrowd',
    ]);
    const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
    expect(shardBytes(again)).toEqual(shardBytes(result));
  });

  test.each([
    ['CVAT', 'annotations/instances_default.json', 'a.png', 'images/default/a.png'],
    ['FiftyOne', 'labels.json', 'a.png', 'data/a.png'],
    ['Label Studio', 'result.json', '/data/upload/1/a.png', 'images/a.png'],
    ['a tool on Windows', 'result.json', 'C:\\Users\\me\\images\\A.PNG', 'images/a.png'],
  ])('the layout of %s', async (_, file, name, place) => {
    const top = folderOf({ [file]: `\ufeff${coco({ name, boxes: [BOX] })}`, [place]: image });
    for (const sources of [top, path.join(top, file)])
      expect(await boxesIn(sources)).toEqual([[BOX]]);
  });

  test('a category without a name goes by its id', async () => {
    const notes = coco({ name: 'a.png', boxes: [BOX] }).replace('"cat"', 'null');
    const [row] = await rowsOf(folderOf({ 'a.png': image, 'a.json': notes }));
    expect(row.classes).toEqual(['7']);
  });

  test('each split finds its own images, where their names repeat', async () => {
    const sources = folderOf({
      'annotations/instances_train2017.json': coco({ name: '1.png', size: SIZE, boxes: [BOX] }),
      'annotations/instances_val2017.json': coco({ name: '1.png', size: [12, 12], boxes: [BOX] }),
      'annotations/person_keypoints_val2017.json': coco({ name: '1.png' }),
      'train2017/1.png': image,
      'val2017/1.png': await png(12, 12),
    });
    expect(await splitsOf(sources)).toEqual(['train 1', 'validation 1']);
  });

  test('what is missing, odd or unread is said', async () => {
    const notes = JSON.parse(coco({ name: 'a.png', boxes: [[35, 0, 10, 10], [1, 1, 0, 5], BOX] }));
    notes.annotations.push({ image_id: 9, category_id: 7, bbox: BOX, segmentation: [[1, 2]] });
    const sources = folderOf({
      'a.png': image,
      'stray.png': image,
      'a.json': JSON.stringify(notes),
    });
    const notices = await noticesOf(sources);
    for (const part of [
      /outside their image: 1,/,
      /of no area: 1,/,
      /1 annotation .* not among its images: 9/,
      /1 image that no annotation names: .*stray\.png/,
      /not its segmentation/,
    ])
      expect(notices).toMatch(part);
    expect((await boxesIn(sources))[0]).toHaveLength(3);
  });

  test.each([
    [coco({ name: 'gone.png' }), /row 1: the image "gone.png" is not in/],
    [coco({ name: 'a.png', boxes: [[1, 2, 3]] }), /no bbox of four numbers/],
    [
      coco({ name: 'a.png', boxes: [BOX] }).replace('"category_id":7', '"category_id":3'),
      /category_id 3/,
    ],
    [
      coco({ name: 'a.png', size: [80, 40], boxes: [BOX] }),
      /drawn on 80 x 40 pixels, and .* has 40 x 20/,
    ],
    [
      coco({ name: 'a.png' }, { name: 'a.png' }).replace('"id":1', '"id":0'),
      /two images have the id 0/,
    ],
  ])('a fault is named: %#', async (notes, problem) => {
    await expect(rowsOf(folderOf({ 'a.png': image, 'a.json': notes }))).rejects.toThrow(problem);
  });

  test('a layout that would move the pixels from their boxes is refused', async () => {
    const notes = coco({ name: 'a.png', boxes: [BOX] });
    const job = { sources: folderOf({ 'a.png': image, 'a.json': notes }), output: newOutput() };
    await expect(convert({ ...job, padSide: 'left' })).rejects.toThrow(/boxes .* left padding/);
    await expect(
      convert({ ...job, length: { image: '8x8' }, overflow: 'keep-start' }),
    ).rejects.toThrow(/boxes .* cut/);
  });
});

describe('EXIF', () => {
  const turned = async (orientation: number, size: number[], box = BOX) =>
    folderOf({ 'a.png': await png(40, 20, orientation), 'a.xml': voc('a.png', size, box) });

  test('a box in stored pixels turns, and one on the upright picture does not', async () => {
    expect(await boxesIn(await turned(6, [40, 20]))).toEqual([[[10, 0, 20, 10]]]);
    expect(await boxesIn(await turned(6, [20, 40]))).toEqual([[BOX]]);
  });

  test.each([5, 6, 7, 8])(
    'under orientation %i a box still covers its pixel',
    async (orientation) => {
      const [plain] = await rowsOf(folderOf({ 'a.png': image }));
      const [row] = await rowsOf(await turned(orientation, SIZE, [7, 3, 8, 4]));
      const [[x, y]] = row.boxes as number[][];
      expect(row.image[y][x]).toEqual(plain.image[3][7]);
    },
  );

  test.each([
    [3, SIZE],
    [6, [0, 0]],
  ])('a notice says where the size cannot tell: %i, %j', async (orientation, size) => {
    const sources = await turned(orientation, size);
    expect(await boxesIn(sources)).toEqual([[BOX]]);
    expect(await noticesOf(sources)).toMatch(/cannot tell .*a\.xml/);
  });
});

describe('Pascal VOC', () => {
  test('ImageSets gives the splits, and masks are not taken for images', async () => {
    const files = ['a', 'b', 'c'].flatMap((name) => [
      [`Annotations/${name}.xml`, voc('renamed.jpg', SIZE, [1.5, 2, 3, 4])],
      [`JPEGImages/${name}.png`, image],
      [`SegmentationClass/${name}.png`, image],
    ]);
    const sources = folderOf({
      ...Object.fromEntries(files),
      'ImageSets/Main/trainval.txt': 'a\r\nb\r\n',
      'ImageSets/Main/val.txt': 'b\n',
    });
    expect(await splitsOf(sources)).toEqual(['train 1', 'validation 1']);
    expect(await noticesOf(sources)).toMatch(/1 annotation file that no list .*c\.xml/);
    expect((await rowsOf(sources))[0]).toMatchObject({
      boxes: [[1.5, 2, 3, 4]],
      classes: ['R&D'],
      difficult: [true],
    });
  });

  test('a copy with the boxes drawn on it is not taken for the image', async () => {
    const sources = folderOf({
      'Annotations/a.xml': voc('a.png', SIZE, BOX),
      'AnnotationsVisualization/a.png': 'This would not decode.',
      'JPEGImages/a.png': image,
    });
    expect(await boxesIn(sources)).toEqual([[BOX]]);
  });

  const ENTITY = '<!DOCTYPE annotation [<!ENTITY x SYSTEM "secret.txt">]>';
  test.each([
    ['', /not sound XML/],
    [voc('a.png', SIZE, BOX).slice(0, -20), /not sound XML/],
    [ENTITY + voc('a.png', SIZE, BOX).replace('&amp;', '&x;'), /not sound XML: .*&x;/],
    [voc('a.png', SIZE, [0, 0, 1]), /object 1 lacks/],
    [Buffer.from(voc('é.png', SIZE), 'latin1'), /not UTF-8/],
  ])('a fault is named: %#', async (text, problem) => {
    const sources = folderOf({
      'a.png': image,
      'a.xml': text,
      'b.png': image,
      'b.xml': voc('b.png', SIZE),
      'secret.txt': 'x',
    });
    await expect(rowsOf(sources)).rejects.toThrow(problem);
    expect(await boxesIn(sources, { badRows: 'skip' })).toEqual([[]]);
  });

  test.skipIf(lacksShared)('the blood cells have 20 and 18 boxes', async () => {
    const boxes = await boxesIn(shared('raw/voc_blood'), {
      steps: [{ image: { column: 'image', width: 64 } }],
    });
    expect(boxes.map(({ length }) => length)).toEqual([20, 18]);
    expect(boxes[0][0]).toEqual([26, 17.7, 49.1, 37.6]);
  });
});
