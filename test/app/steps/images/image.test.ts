import path from 'node:path';
import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert, plan, profile, run, type Settings } from '../../../../app/index.js';
import { resizePixels } from '../../../../app/media/resize.js';
import { resizedSize } from '../../../../app/steps/images/prepare.js';
import { converted, newOutput, rowsOf, schemaOf, shardBytes } from '../../../support/calls.js';
import { folderOf, jsonl } from '../../../support/files.js';
import { picture, png } from '../../../support/images.js';

const step = (settings: object = {}) => [{ image: { column: 'image', ...settings } }];
const sizesOf = async (sources: string, settings: Settings = {}) =>
  (await rowsOf(sources, settings)).map(({ image }) => [image.length, image[0].length]);
const pets = async () =>
  folderOf({
    'cat/a.png': await png(20, 10),
    'cat/b.JPG': await picture(9, 12).jpeg().toBuffer(),
    'dog/c.webp': await picture(5, 5).webp().toBuffer(),
    'dog/d.gif': await picture(12, 3).gif().toBuffer(),
  });

describe('sizes', () => {
  test.each([
    [{}, [10, 20, 12, 9, 5, 5, 3, 12], '[null,null,3]'],
    [{ longest: 10 }, [5, 10, 10, 8, 5, 5, 3, 10], '[null,null,3]'],
    [{ height: 6, gray: true }, [6, 12, 6, 5, 6, 6, 6, 24], '[6,null,1]'],
    [{ width: 4 }, [2, 4, 5, 4, 4, 4, 1, 4], '[null,4,3]'],
    [{ height: 2, width: 3 }, [2, 3, 2, 3, 2, 3, 2, 3], '[2,3,3]'],
  ])('%j', async (settings, sizes, shape) => {
    const [sources, steps] = [await pets(), step(settings)];
    expect((await sizesOf(sources, { steps })).flat()).toEqual(sizes);
    expect((await schemaOf(sources, { steps })).image).toBe(`uint8 ${shape}`);
  });

  test('the aspect is kept to the nearest pixel, and a flat colour stays flat', async () => {
    const side = fc.integer({ min: 1, max: 90 });
    const property = fc.asyncProperty(
      side,
      side,
      side,
      fc.nat(255),
      async (width, height, to, value) => {
        const size = resizedSize({ width, height }, { height: to });
        expect(Math.abs(size.width - Math.max(1, (width * to) / height))).toBeLessThanOrEqual(0.5);
        const data = new Uint8Array(width * height).fill(value);
        const resized = await resizePixels({ width, height, channels: 1, data }, size);
        expect(new Set(resized.data)).toEqual(new Set([value]));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('longest does not go with a fixed side', async () => {
    await expect(rowsOf(await pets(), { steps: step({ longest: 9, height: 3 }) })).rejects.toThrow(
      /Give only one/,
    );
  });

  test('a profile comes from the headers, and is that of the decoded images', async () => {
    const whole = await png(300, 200);
    const [sound, cut] = [whole, whole.subarray(0, whole.length / 2)].map((file) =>
      folderOf({ 'a.png': file }),
    );
    const steps = step({ longest: 30 });
    const decoded = await profile({
      sources: sound,
      steps: [...steps, { filter: 'len(image) > 0' }],
    });
    expect((await profile({ sources: cut, steps })).columns).toEqual(
      decoded.columns.map((own) => ({ ...own, range: undefined })),
    );
    await expect(plan({ sources: cut, steps })).rejects.toThrow(/cut short/);
  });
});

describe('bad images', () => {
  async function claiming(side: number) {
    const file = await png(2, 2);
    for (const at of [16, 20]) file.writeUInt32BE(side, at);
    file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
    return file;
  }
  const half = (file: Buffer) => file.subarray(0, Math.floor(file.length * 0.7));

  test.each([
    ['an empty file', async () => '', /is empty/],
    ['a web page', async () => '<html>404', /a web page or XML, and no JPEG/],
    ['a TIFF file', () => picture(4, 4).tiff().toBuffer(), /a TIFF file/],
    ['a cut JPEG file', async () => half(await picture(200, 200).jpeg().toBuffer()), /cut short/],
    ['a cut PNG file', async () => half(await png(200, 200)), /cut short/],
    ['a cut WebP file', async () => half(await picture(200, 200).webp().toBuffer()), /cut short/],
    ['a cut GIF file', async () => half(await picture(200, 200).gif().toBuffer()), /cut short/],
    ['a header past the limit', () => claiming(50_000), /claims 50,000 x 50,000 pixels/],
  ])('%s is a bad row by name', async (_, make, problem) => {
    const sources = folderOf({ 'a.png': await png(3, 2), 'bad.jpg': await make() });
    // An image that will be shrunk may take another decoder.
    for (const steps of [[], step({ longest: 2 })])
      await expect(rowsOf(sources, { steps })).rejects.toThrow(/bad\.jpg: this image/);
    const { skippedRows, ledger } = await convert({
      sources,
      output: newOutput(),
      badRows: 'skip',
    });
    expect(skippedRows).toEqual([
      { place: path.join(sources, 'bad.jpg'), problem: expect.stringMatching(problem) },
    ]);
    expect(ledger.rows).toMatchObject({ kept: 1, skipped: 1 });
  });

  test('stray bytes in a JPEG file are announced', async () => {
    const file = await picture(16, 16).jpeg().toBuffer();
    const at = file.indexOf(Buffer.of(0xff, 0xda));
    const sources = folderOf({
      'a.jpg': Buffer.concat([file.subarray(0, at), Buffer.of(1, 2), file.subarray(at)]),
    });
    expect((await plan({ sources })).notices.join()).toMatch(/complained of.*a\.jpg/);
  });
});

describe('in tables', () => {
  test('paths are relative to the table, and a missing file is a bad row', async () => {
    const top = folderOf({ 'x/1.png': await png(4, 2), 'a.csv': 'id,y\n1,0\n2,1\n' });
    const steps = [{ template: { into: 'image', text: 'x/{id}.png' } }, ...step()];
    await expect(rowsOf(path.join(top, 'a.csv'), { steps })).rejects.toThrow(
      /line 3: the image "x\/2.png" does not exist/,
    );
    expect(await sizesOf(path.join(top, 'a.csv'), { steps, badRows: 'skip' })).toEqual([[2, 4]]);
  });

  test('pixels are resized too, and must lie from 0 to 255', async () => {
    const steps = step({ height: 1, gray: true });
    expect(
      await rowsOf(
        jsonl({
          image: [
            [0, 10],
            [20, 30],
          ],
        }),
        { steps },
      ),
    ).toEqual([{ image: [[[15]]] }]);
    await expect(rowsOf(jsonl({ image: [[256]] }), { steps })).rejects.toThrow(/outside 0 to 255/);
  });

  test('boxes follow, shares stay, and boxes under another name are offered', async () => {
    const image = path.join(folderOf({ 'a.png': await png(40, 20) }), 'a.png');
    const steps = step({ longest: 10 });
    const boxesAfter = async (boxes: number[][]) =>
      (await rowsOf(jsonl({ image, boxes }), { steps }))[0].boxes;
    expect(await boxesAfter([[4, 8, 40, 20]])).toEqual([[1, 2, 10, 5]]);
    expect(await boxesAfter([[0, 0.25, 0.5, 1]])).toEqual([[0, 0.25, 0.5, 1]]);
    await expect(boxesAfter([[4, 8, 40]])).rejects.toThrow(/not four numbers/);
    const sources = jsonl({ image, objects: { bbox: [[4, 8, 2, 2]] } });
    expect((await plan({ sources, steps })).notices.join()).toContain('boxes: objects/bbox');
    const [row] = await rowsOf(sources, { steps: step({ longest: 10, boxes: 'objects/bbox' }) });
    expect(row['objects/bbox']).toEqual([[1, 2, 0.5, 0.5]]);
  });
});

describe('records', () => {
  test.each<[Settings, object]>([
    [{ strategy: 'pad', padSide: 'left' }, {}],
    [{ strategy: 'bucket', buckets: 2, multipleOf: 4 }, {}],
    [{ strategy: 'ragged' }, { height: 4 }],
    [{ strategy: 'pack', length: 32 }, { height: 4 }],
    [{ store: 'compact' }, { width: 4, gray: true }],
    [
      { store: 'png', length: '8x8', overflow: 'keep-end', padValue: { image: 255 } },
      { gray: true },
    ],
    [
      { store: 'png', padSide: 'left' },
      { height: 3, width: 2 },
    ],
    [{ store: 'jpeg', strategy: 'bucket', buckets: 2, shuffle: true }, { longest: 10 }],
  ])('%j holds raw bytes or files, and repeats', async (layout, settings) => {
    const result = await converted(await pets(), { ...layout, steps: step(settings), threads: 1 });
    const hasFiles = layout.store === 'png' || layout.store === 'jpeg';
    expect(result.storage.columns[0].values.encoding).toBe('raw');
    expect(result.format).toBe(hasFiles ? 2 : 1);
    const again = await run(path.join(result.output, 'pipeline.yaml'), {
      output: newOutput(),
      threads: 3,
    });
    expect(shardBytes(again)).toEqual(shardBytes(result));
  });

  test('buckets follow the height and the width', async () => {
    const { plan: made } = await convert({
      sources: await pets(),
      output: newOutput(),
      strategy: 'bucket',
      buckets: 4,
    });
    expect(made.efficiency).toBe(1);
  });

  test('an output is a source of the same images', async () => {
    const sources = await pets();
    const { output } = await convert({ sources, output: newOutput(), store: 'png' });
    expect(await rowsOf(output)).toEqual(await rowsOf(sources));
    const again = await convert({ sources: output, output: newOutput(), store: 'jpeg' });
    expect(again.storage.columns[0].values.codec).toBe('jpeg');
  });

  test('files are refused where there are no images, or no padding', async () => {
    const output = newOutput();
    await expect(convert({ sources: jsonl({ x: [1] }), output, store: 'png' })).rejects.toThrow(
      /no column holds any/,
    );
    await expect(
      convert({ sources: await pets(), output, store: 'png', strategy: 'ragged' }),
    ).rejects.toThrow(/pad or bucket/);
  });
});
