// The built-in examples. They are generated, the same each time, and written when first opened.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { renameWhenFree } from '../../app/system/held-files.js';
import { mix } from '../../app/profile/mix.js';
import type { ExampleName } from '../../app/session/api.js';
import { installedPath } from '../../app/system/installation.js';

class Dice {
  #throws = 0;

  /** Above 0 and below 1. */
  uniform(): number {
    return (mix(7, this.#throws++) + 0.5) / 2 ** 32;
  }

  below(end: number): number {
    return Math.floor(this.uniform() * end);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A length with a long tail, as those of real text and speech have. */
  length(median: number, spread: number, most: number): number {
    const length = Math.round(median * Math.exp(spread * this.normal()));
    return length >= 2 && length <= most ? length : this.length(median, spread, most);
  }
}

function times<Item>(count: number, make: () => Item): Item[] {
  return Array.from({ length: count }, make);
}

function jsonLines(rows: number, makeRow: (dice: Dice) => object): string {
  const dice = new Dice();
  return times(rows, () => `${JSON.stringify(makeRow(dice))}\n`).join('');
}

function matrix(dice: Dice, height: number, width: number): number[][] {
  return times(height, () => times(width, () => Number(dice.normal().toFixed(2))));
}

const EXAMPLES: Record<ExampleName, () => string> = {
  'token-ids': () =>
    jsonLines(5000, (dice) => {
      const words = times(dice.length(60, 0.7, 510), () => 1000 + dice.below(29_000));
      return { input_ids: [101, ...words, 102], label: dice.below(2) };
    }),
  'tagged-words': () => readFileSync(installedPath('examples/sentences.jsonl'), 'utf8'),
  frames: () =>
    jsonLines(600, (dice) => ({
      frames: matrix(dice, dice.length(40, 0.45, 160), 13),
      speaker: dice.below(20),
    })),
  matrices: () =>
    jsonLines(800, (dice) => {
      const height = dice.length(12, 0.3, 28);
      return { grid: matrix(dice, height, dice.length(height, 0.25, 32)), label: dice.below(5) };
    }),
};

export async function writeExample(name: ExampleName, folder: string): Promise<string> {
  const file = path.join(folder, `${name}.jsonl`);
  if (existsSync(file)) return file;
  await mkdir(folder, { recursive: true });
  await writeFile(`${file}.${process.pid}`, EXAMPLES[name]());
  await renameWhenFree(`${file}.${process.pid}`, file);
  return file;
}
