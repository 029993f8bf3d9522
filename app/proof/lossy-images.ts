// JPEG changes pixels. So under `store: jpeg` the expected ones are encoded and decoded too.
import type { Manifest } from '../folder/manifest.js';
import { decodeStored, encodeStored } from '../media/stored-images.js';
import type { Content, Entry } from './entry.js';

async function passThroughJpeg(
  { lengths, values }: Content,
  shape: readonly (number | null)[],
): Promise<void> {
  // The lengths of the axes that vary come last.
  const varying = lengths.slice(lengths.length - shape.filter((own) => own === null).length);
  const [height = 0, width = 0, channels = 0] = shape.map((length) => length ?? varying.shift()!);
  const file = await encodeStored({ height, width, channels, data: Buffer.concat(values) }, 'jpeg');
  values.splice(0, values.length, (await decodeStored(file, channels)).data);
}

export async function* withLossyImages(
  { plan }: Manifest,
  groups: Iterable<Entry[]>,
): AsyncGenerator<Entry[]> {
  const lossy = [...plan.columns.entries()].filter(([, { image }]) => image === 'jpeg');
  for (const entries of groups) {
    for (const [index, { shape }] of lossy)
      await Promise.all(entries.map(({ contents }) => passThroughJpeg(contents[index]!, shape)));
    yield entries;
  }
}
