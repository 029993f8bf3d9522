import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { mix } from '../../app/profile/mix.js';
import { SHARED } from '../environment.js';

const made: string[] = [];

/** A new folder holding `files`, by their paths inside it. */
export function folderOf(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'hemline-')));
  made.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function fileOf(name: string, content: string | Uint8Array): string {
  return path.join(folderOf({ [name]: content }), name);
}

/** A JSON Lines file. A string is a line as it stands. */
export function jsonl(...rows: unknown[]): string {
  return fileOf(
    'rows.jsonl',
    rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join(''),
  );
}

/** Copies of a line, enough to fill more than one chunk. */
export function manyLines(line: string): { text: string; count: number } {
  const count = Math.ceil(2 ** 22 / (line.length + 1));
  return { text: `${line}\n`.repeat(count), count };
}

export function removeScratch(): void {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export const lacksShared = !existsSync(SHARED) && !process.env.HEMLINE_REQUIRE_SHARED;

export function shared(name: string): string {
  return path.join(SHARED, name);
}

/** A clip of noise, in 16 bits on one channel. */
export function wav(samples: number, rate = 16_000): Buffer {
  const header = Buffer.from(
    'RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....',
    'latin1',
  );
  for (const [at, value] of [
    [4, 36 + samples * 2],
    [24, rate],
    [28, rate * 2],
    [40, samples * 2],
  ])
    header.writeUInt32LE(value, at);
  const noise = Int16Array.from({ length: samples }, (_, at) => mix(samples, at) >> 18);
  return Buffer.concat([header, new Uint8Array(noise.buffer)]);
}
