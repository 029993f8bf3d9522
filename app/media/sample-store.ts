// Keeps a clip's samples as they are decoded: the first in memory, and the rest in a temporary file.
import { bytesOf } from '../columns/values.js';
import { noteDropped } from '../system/collector.js';
import { TempFile } from '../system/temp-file.js';
import { BrokenClip, type Clip } from './clip.js';

const MEMORY_BYTES = 2 ** 24;
const SAMPLE_BYTES = Float32Array.BYTES_PER_ELEMENT;

interface Block {
  start: number;
  end: number;
  /** Each channel's samples, or their position in the file. */
  channels: (Float32Array | number)[];
}

export class SampleStore {
  length = 0;
  readonly #blocks: Block[] = [];
  readonly #file = new TempFile();

  add(channels: readonly Float32Array[]): void {
    const start = this.length;
    if (!channels[0]?.length) return;
    if (channels.length !== (this.#blocks[0]?.channels ?? channels).length)
      throw new BrokenClip('changes its number of channels');
    this.length += channels[0].length;
    const fits = this.length * channels.length * SAMPLE_BYTES <= MEMORY_BYTES;
    this.#blocks.push({
      start,
      end: this.length,
      channels: channels.map((own) => (fits ? own : this.#file.append(bytesOf(own))[0])),
    });
    if (!fits) noteDropped(channels.length * channels[0].byteLength);
  }

  /** It can be read until the store is closed. `channelCount` is needed if it may have no samples. */
  clip(rate: number, channelCount = this.#blocks[0]!.channels.length): Clip {
    return { rate, channelCount, length: this.length, read: (...part) => this.#read(...part) };
  }

  close(): void {
    this.#file.close();
  }

  #read(channel: number, start: number, end: number): Float32Array {
    const blocks = this.#blocks.filter((block) => block.start < end && block.end > start);
    const only = blocks.length === 1 ? blocks[0]!.channels[channel] : undefined;
    if (typeof only === 'object')
      return only.subarray(start - blocks[0]!.start, end - blocks[0]!.start);
    const samples = new Float32Array(end - start);
    for (const block of blocks) {
      const [from, to] = [Math.max(start, block.start), Math.min(end, block.end)];
      const kept = block.channels[channel]!;
      if (typeof kept === 'object') {
        samples.set(kept.subarray(from - block.start, to - block.start), from - start);
        continue;
      }
      const sizeBytes = (to - from) * SAMPLE_BYTES;
      const into = Buffer.from(samples.buffer, (from - start) * SAMPLE_BYTES, sizeBytes);
      this.#file.read([kept + (from - block.start) * SAMPLE_BYTES, sizeBytes], into);
      noteDropped(sizeBytes);
    }
    return samples;
  }
}
