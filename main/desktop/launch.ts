// What the installed app's arguments ask for.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { JOB_SWITCH } from '../jobs/jobs.js';

export type Launch =
  { kind: 'window'; paths: string[] } | { kind: 'command'; args: string[] } | { kind: 'job' };

const OWN_FLAGS = ['-h', '--help', '-V', '--version'];

/** A Linux file manager may give a file as a URL. */
export function pathsOf(args: string[]): string[] {
  return args
    .filter((argument) => !argument.startsWith('-'))
    .map((file) => (file.startsWith('file://') ? fileURLToPath(file) : path.resolve(file)));
}

async function isCommand(word: string): Promise<boolean> {
  const { makeProgram } = await import('../cli/program.js');
  const { commands } = makeProgram({}, () => undefined);
  return word === 'help' || commands.some((command) => command.name() === word);
}

/** The switches before the first word are Chromium's, such as an AppImage's --no-sandbox. */
export async function launchOf(given: string[]): Promise<Launch> {
  const start = given.findIndex((word) => !word.startsWith('-') || OWN_FLAGS.includes(word));
  if (start < 0)
    return given.includes(JOB_SWITCH) ? { kind: 'job' } : { kind: 'window', paths: [] };
  const args = given.slice(start);
  const isApp = args[0] === 'app';
  const paths = pathsOf(args.slice(isApp ? 1 : 0));
  // A path that does not exist may be a mistyped command, so the command line reports it.
  const isMistyped = !isApp && paths.some((file) => !existsSync(file) && !/[*?{[]/.test(file));
  return args.some((word) => OWN_FLAGS.includes(word)) ||
    isMistyped ||
    (!isApp && (await isCommand(args[0]!)))
    ? { kind: 'command', args }
    : { kind: 'window', paths };
}
