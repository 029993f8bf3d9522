// The current files of a Delta table. Its folder also keeps the files that were removed from it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { DataError, HemlineError, reasonOf } from '../../base/errors.js';
import type { Listed } from './listed.js';

interface Action {
  add?: { path: string; partitionValues?: object | null; deletionVector?: object | null } | null;
  remove?: { path: string } | null;
  metaData?: { configuration?: Record<string, string> | null } | null;
  sidecar?: object | null;
}

function refusal(folder: string, reason: string): DataError {
  return new DataError(`${folder} is a Delta table ${reason}. Export it as plain Parquet.`);
}

/** The actions of the last checkpoint, if there is one, and of every commit after it. */
async function* actionsOf(folder: string): AsyncGenerator<Action[]> {
  const log = path.join(folder, '_delta_log');
  const names = readdirSync(log).toSorted();
  const versionOf = (name = '-1'): number => Number.parseInt(name, 10);
  const checkpoints = names.filter((name) => /^\d+\.checkpoint(\.\d+\.\d+)?\.parquet$/.test(name));
  let version = versionOf(checkpoints.at(-1));
  const parts = checkpoints.filter((name) => versionOf(name) === version);
  if (parts.length < Number(/(\d+)\.parquet$/.exec(parts[0] ?? '')?.[1] ?? 0))
    throw refusal(folder, `whose checkpoint ${version} lacks a part`);
  for (const name of parts)
    yield (await parquetReadObjects({
      file: new Uint8Array(readFileSync(path.join(log, name))).buffer,
    })) as Action[];
  const commits = names.filter((name) => /^\d+\.json$/.test(name) && versionOf(name) > version);
  for (const name of commits) {
    if (versionOf(name) !== ++version) throw refusal(folder, `whose log lacks version ${version}`);
    const lines = readFileSync(path.join(log, name), 'utf8').split('\n');
    yield lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as Action);
  }
}

async function currentAdds(folder: string): Promise<NonNullable<Action['add']>[]> {
  const current = new Map<string, NonNullable<Action['add']>>();
  for await (const actions of actionsOf(folder)) {
    // One commit may remove a file and add it again.
    for (const { remove } of actions) if (remove) current.delete(remove.path);
    for (const { add, metaData, sidecar } of actions) {
      if (add) current.set(add.path, add);
      if (sidecar) throw refusal(folder, 'with V2 checkpoints');
      if ((metaData?.configuration?.['delta.columnMapping.mode'] ?? 'none') !== 'none')
        throw refusal(folder, 'with column mapping');
    }
  }
  return [...current.values()];
}

export async function deltaFiles(folder: string): Promise<Listed[]> {
  const adds = await currentAdds(folder).catch((error: unknown) => {
    if (error instanceof HemlineError) throw error;
    throw refusal(folder, `whose log could not be read (${reasonOf(error)})`);
  });
  return adds.map(({ path: address, partitionValues, deletionVector }) => {
    if (deletionVector) throw refusal(folder, 'with deletion vectors');
    const name = decodeURIComponent(address);
    if (Object.keys(partitionValues ?? {}).some((key) => !name.includes(`${key}=`)))
      throw refusal(folder, 'whose folders do not name its partitions');
    const file = path.join(folder, name);
    if (!existsSync(file)) throw refusal(folder, `that lists ${name}, which is not in its folder`);
    return { path: file };
  });
}
