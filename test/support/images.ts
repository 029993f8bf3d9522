import sharp from 'sharp';

/** Red grows to the right, and green downwards. */
export function picture(width: number, height: number, orientation?: number) {
  const data = Buffer.alloc(width * height * 3, 90);
  for (let at = 0; at < width * height; at++)
    data.set([((at % width) * 255) / width, (Math.floor(at / width) * 255) / height], at * 3);
  const image = sharp(data, { raw: { width, height, channels: 3 } });
  return orientation ? image.withMetadata({ orientation }) : image;
}

export function png(width: number, height: number, orientation?: number): Promise<Buffer> {
  return picture(width, height, orientation).png().toBuffer();
}

interface Annotated {
  name: string;
  size?: number[];
  /** Each is a corner and a size. */
  boxes?: number[][];
}

export function coco(...images: Annotated[]): string {
  return JSON.stringify({
    info: {},
    images: images.map(({ name, size = [] }, id) => ({
      id,
      file_name: name,
      width: size[0],
      height: size[1],
    })),
    annotations: images.flatMap(({ boxes = [] }, id) =>
      boxes.map((bbox, at) => ({ image_id: id, category_id: 7 + (at % 2), bbox, iscrowd: at % 2 })),
    ),
    categories: [
      { id: 7, name: 'cat' },
      { id: 8, name: '<dog>' },
    ],
  });
}

export function voc(name: string, [width, height]: number[], ...boxes: number[][]): string {
  const objects = boxes.map(
    ([x1, y1, x2, y2]) =>
      `<object><name> R&amp;D </name><difficult>1</difficult><part><name>hand</name></part>
      <bndbox><xmax>${x2}</xmax><xmin>${x1}</xmin><ymax>${y2}</ymax><ymin>${y1}</ymin></bndbox></object>`,
  );
  return `<annotation verified="yes"><filename>${name}</filename><size><width>${width}</width><height>${height}</height></size>${objects.join('')}</annotation>`;
}
