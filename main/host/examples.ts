// The built-in examples. They are generated, the same each time, and written when first opened.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { renameWhenFree } from '../../app/system/held-files.js';
import type { ExampleName } from '../../app/session/api.js';
import { installedPath } from '../../app/system/installation.js';
import { chatLog } from './examples/chat-log.js';
import { jsonLines, times, type Dice } from './examples/dice.js';
import { eventLog } from './examples/event-log.js';
import type { ExampleFiles } from './examples/files.js';
import { pictures } from './examples/pictures.js';

function matrix(dice: Dice, height: number, width: number): number[][] {
  return times(height, () => times(width, () => Number(dice.normal().toFixed(2))));
}

/** A text is that of one JSON Lines file. */
const EXAMPLES: Record<ExampleName, () => string | ExampleFiles | Promise<ExampleFiles>> = {
  events: eventLog,
  chats: chatLog,
  images: pictures,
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

/** Each file appears whole, and one that is there already is left as it is. */
async function writeOnce(file: string, content: string | Uint8Array): Promise<void> {
  if (existsSync(file)) return;
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(`${file}.${process.pid}`, content);
  await renameWhenFree(`${file}.${process.pid}`, file);
}

/** Gives the path to open. */
export async function writeExample(name: ExampleName, folder: string): Promise<string> {
  const example = await EXAMPLES[name]();
  const { files, opens } =
    typeof example === 'string'
      ? { files: { [`${name}.jsonl`]: example }, opens: `${name}.jsonl` }
      : example;
  for (const [file, content] of Object.entries(files))
    await writeOnce(path.join(folder, file), content);
  return path.join(folder, opens);
}
