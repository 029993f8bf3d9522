// Small pictures of mixed sizes, with a folder for each of the shapes that they show.
import { Dice, times } from './dice.js';
import type { ExampleFiles } from './files.js';

const PICTURES_OF_SHAPE = 20;
const SIZES = [
  [96, 64],
  [64, 96],
  [80, 80],
  [128, 48],
] as const;

/** Whether a point is in the shape, which reaches from -1 to 1. */
type Shape = (x: number, y: number) => boolean;

const SHAPES: Record<string, Shape> = {
  circles: (x, y) => Math.hypot(x, y) < 1,
  squares: (x, y) => Math.max(Math.abs(x), Math.abs(y)) < 0.9,
  triangles: (x, y) => y < 1 && Math.abs(x) * 2 < y + 1,
};

/** Four bytes for each pixel: alpha, blue, green and red. */
function picture(dice: Dice, covers: Shape): { data: Buffer; width: number; height: number } {
  const [width, height] = SIZES[dice.below(SIZES.length)]!.map((side) => side + dice.below(24)) as [
    number,
    number,
  ];
  const radius = Math.min(width, height) * (0.2 + dice.uniform() / 4);
  const [left, top] = [width, height].map((side) => radius + dice.below(side - 2 * radius));
  const paper = [255, ...times(3, () => 200 + dice.below(50))];
  const ink = [255, ...times(3, () => dice.below(180))];
  const data = Buffer.alloc(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [(at % width) - left!, Math.floor(at / width) - top!];
    data.set(covers(x / radius, y / radius) ? ink : paper, at * 4);
  }
  return { data, width, height };
}

/** They are BMP files, so that the window's own process need not load the image library. */
export async function pictures(): Promise<ExampleFiles> {
  const { encode } = await import('bmp-ts');
  const dice = new Dice();
  const files: ExampleFiles['files'] = {};
  for (const [shape, covers] of Object.entries(SHAPES))
    for (let count = 1; count <= PICTURES_OF_SHAPE; count++)
      files[`shapes/${shape}/${count}.bmp`] = encode({ ...picture(dice, covers), bitPP: 24 }).data;
  return { files, opens: 'shapes' };
}
