// Finds a tokenizer's files: on the disk, or by a model's name on the Hugging Face Hub.
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DataError, UsageError } from '../../base/errors.js';
import { isModelName, type SettingsOf } from '../../config/transforms.js';
import { renameWhenFree } from '../../system/held-files.js';
import { cachePath } from '../../system/installation.js';
import type { Job } from '../../system/job.js';
import type { HubModel } from './hub.js';

const [MAIN, CONFIG] = ['tokenizer.json', 'tokenizer_config.json'];
const DEFAULT_REVISION = 'main';

async function store(folder: string, file: string, bytes: Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, `${file}.${process.pid}`), bytes);
  await renameWhenFree(path.join(folder, `${file}.${process.pid}`), path.join(folder, file));
}

/** The folder of a model's tokenizer: in Hemline's cache, in huggingface_hub's, or newly fetched. */
async function folderOfModel(model: HubModel, job: Job): Promise<string> {
  const { name, revision } = model;
  const suffix = revision === DEFAULT_REVISION ? '' : `@${encodeURIComponent(revision)}`;
  const folder = cachePath('tokenizers', name.replace('/', '--') + suffix);
  if (existsSync(path.join(folder, MAIN))) return folder;
  const { fetchFromHub, hubAddress, inHubCache, offlineVariable } = await import('./hub.js');
  const cached = inHubCache(model, MAIN);
  if (cached && inHubCache(model, CONFIG) !== undefined) return path.dirname(cached);

  const offline = offlineVariable();
  let config;
  try {
    if (offline)
      throw new DataError(
        `${name} is no file here and is in no cache, and ${offline} forbids fetching it. Unset that, or give the path of a tokenizer.json.`,
      );
    job.announce(`Fetching the tokenizer of ${name} from ${hubAddress()}.`);
    config = await fetchFromHub(model, CONFIG, job.signal);
  } catch (error) {
    if (!cached || !(error instanceof DataError)) throw error;
    job.notice(
      `The cache lacks the ${CONFIG} of ${name}, and it could not be fetched, so the pad token is taken from ${MAIN} alone.`,
    );
    return path.dirname(cached);
  }
  const main = cached ? await readFile(cached) : await fetchFromHub(model, MAIN, job.signal);
  if (main === 'unknown' && config === 'unknown')
    throw new DataError(
      `${name} is no file here, and ${hubAddress()} has no tokenizer of that name${suffix && ' and revision'}. Check the name, or give the path of a tokenizer.json.`,
    );
  if (typeof main === 'string')
    throw new DataError(
      `The model ${name} has no ${MAIN}. If it has a tokenizer in another format, transformers can write one: ` +
        `AutoTokenizer.from_pretrained("${name}").save_pretrained("tokenizer"). Then give the path ./tokenizer.`,
    );
  // tokenizer.json is stored last, since its presence means that the folder is complete.
  if (typeof config !== 'string') await store(folder, CONFIG, config);
  await store(folder, MAIN, main);
  return folder;
}

/** `source` is the file's path, or the model's name. */
export async function readTokenizer(
  { path: given, revision }: SettingsOf<'tokenize'>,
  job: Job,
): Promise<{ source: string; text: string; configText?: string }> {
  const byName = isModelName(given) && !existsSync(given);
  if (!byName && revision !== undefined)
    throw new UsageError(
      `${given} is a path on this machine, and only a model on the Hub has revisions. Remove revision.`,
    );
  const place = byName
    ? await folderOfModel({ name: given, revision: revision ?? DEFAULT_REVISION }, job)
    : given;
  const file = statSync(place).isDirectory() ? path.join(place, MAIN) : place;
  const config = path.join(path.dirname(file), CONFIG);
  return {
    source: byName ? given : path.resolve(file),
    text: new TextDecoder().decode(await readFile(file)),
    configText: existsSync(config) ? new TextDecoder().decode(await readFile(config)) : undefined,
  };
}
