// Finds a tokenizer's files: on the disk, or by a model's name on the Hugging Face Hub.
import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DataError, UsageError } from '../../base/errors.js';
import { isModelName, type TokenizerSettings } from '../../config/transforms.js';
import { renameWhenFree } from '../../system/held-files.js';
import { cachePath } from '../../system/installation.js';
import type { Job } from '../../system/job.js';
import type { HubModel } from './hub.js';

const MAIN = 'tokenizer.json';
export const CONFIG = 'tokenizer_config.json';
const DEFAULT_REVISION = 'main';
/** In the cache, an empty file with this suffix records that the model lacks a file. */
const ABSENT = '.absent';

async function store(folder: string, file: string, bytes: Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, `${file}.${process.pid}`), bytes);
  await renameWhenFree(path.join(folder, `${file}.${process.pid}`), path.join(folder, file));
}

function cacheFolder({ name, revision }: HubModel): string {
  const suffix = revision === DEFAULT_REVISION ? '' : `@${encodeURIComponent(revision)}`;
  return cachePath('tokenizers', name.replace('/', '--') + suffix);
}

/** The folder of a model's tokenizer: in Hemline's cache, in huggingface_hub's, or newly fetched. */
async function folderOfModel(model: HubModel, job: Job): Promise<string> {
  const { name, revision } = model;
  const folder = cacheFolder(model);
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
      `The cache lacks the ${CONFIG} of ${name}, and it could not be fetched, so the tokenizer is taken from ${MAIN} alone.`,
    );
    return path.dirname(cached);
  }
  const main = cached ? await readFile(cached) : await fetchFromHub(model, MAIN, job.signal);
  if (main === 'unknown' && config === 'unknown')
    throw new DataError(
      `${name} is no file here, and ${hubAddress()} has no tokenizer of that name${revision === DEFAULT_REVISION ? '' : ' and revision'}. Check the name, or give the path of a tokenizer.json.`,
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

/** The path of a file that only some models have and only some jobs need. It is fetched once. */
async function optionalFile(model: HubModel, file: string, job: Job): Promise<string | undefined> {
  const folder = cacheFolder(model);
  const own = path.join(folder, file);
  if (existsSync(own)) return own;
  if (existsSync(own + ABSENT)) return undefined;
  const { fetchFromHub, inHubCache, offlineVariable } = await import('./hub.js');
  const cached = inHubCache(model, file);
  if (cached !== undefined || offlineVariable()) return cached ?? undefined;
  const bytes = await fetchFromHub(model, file, job.signal);
  await (typeof bytes === 'string'
    ? store(folder, file + ABSENT, new Uint8Array())
    : store(folder, file, bytes));
  return typeof bytes === 'string' ? undefined : own;
}

async function textOf(file: string): Promise<string> {
  return new TextDecoder().decode(await readFile(file));
}

function checksumOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** The files of one tokenizer. Each that is read must have the checksum that the pipeline pins. */
export class TokenizerFiles {
  readonly #given: TokenizerSettings;
  readonly #file: string;
  readonly #model?: HubModel;
  readonly #job: Job;
  readonly #checksums: Record<string, string> = {};
  #sha256?: string;

  private constructor(given: TokenizerSettings, file: string, job: Job, model?: HubModel) {
    this.#given = given;
    this.#file = file;
    this.#job = job;
    this.#model = model;
  }

  static async find(given: TokenizerSettings, job: Job): Promise<TokenizerFiles> {
    const { path: name, revision } = given;
    const byName = isModelName(name) && !existsSync(name);
    if (!byName && revision !== undefined)
      throw new UsageError(
        `${name} is a path on this machine, and only a model on the Hub has revisions. Remove revision.`,
      );
    const model = byName ? { name, revision: revision ?? DEFAULT_REVISION } : undefined;
    const place = model ? await folderOfModel(model, job) : name;
    const file = statSync(place).isDirectory() ? path.join(place, MAIN) : place;
    return new TokenizerFiles(given, file, job, model);
  }

  /** The settings with which a later job gets the same files, or fails. */
  get pinned(): TokenizerSettings {
    return {
      path: this.#model?.name ?? path.resolve(this.#file),
      sha256: this.#sha256,
      checksums: this.#checksums,
    };
  }

  async readMain(): Promise<string> {
    const text = await textOf(this.#file);
    this.#sha256 = checksumOf(text);
    if ((this.#given.sha256 ?? this.#sha256) !== this.#sha256) throw this.#changed(MAIN);
    return text;
  }

  /** The text of a file beside tokenizer.json, or undefined if there is no such file. */
  async read(name: string): Promise<string | undefined> {
    const beside = path.join(path.dirname(this.#file), name);
    const mayFetch = this.#model && name !== CONFIG;
    const file = existsSync(beside)
      ? beside
      : mayFetch && (await optionalFile(this.#model, name, this.#job));
    return this.#checked(name, file ? await textOf(file) : undefined);
  }

  /** The text of a file that a setting names. Its checksum is pinned under that setting. */
  async readNamed(setting: string, file: string): Promise<string> {
    return this.#checked(setting, await textOf(file))!;
  }

  #checked(name: string, text: string | undefined): string | undefined {
    const checksum = text === undefined ? undefined : checksumOf(text);
    const { checksums } = this.#given;
    if (checksums && checksums[name] !== checksum) throw this.#changed(name);
    if (checksum) this.#checksums[name] = checksum;
    return text;
  }

  #changed(name: string): DataError {
    return new DataError(
      `${this.#given.path} is not the tokenizer that the pipeline was made with: its ${name} differs, and may give other ids. ${this.#model ? 'Name the revision that it had' : 'Restore it'}, or take sha256 and checksums out of the pipeline.`,
    );
  }
}
