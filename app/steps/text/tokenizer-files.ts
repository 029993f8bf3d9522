// Finds a tokenizer's files: on the disk, or by a model's name on the Hugging Face Hub.
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DataError, reasonOf } from '../../base/errors.js';
import { isModelName } from '../../config/transforms.js';
import { cachePath } from '../../system/installation.js';
import type { Job } from '../../system/job.js';

const [MAIN, CONFIG] = ['tokenizer.json', 'tokenizer_config.json'];
const TIMEOUT_MS = 120_000;

/** Downloads a model's tokenizer files unless they are cached, and returns their folder. */
async function download(name: string, job: Job): Promise<string> {
  const folder = cachePath('tokenizers', name.replace('/', '--'));
  if (existsSync(path.join(folder, MAIN))) return folder;
  const { HF_ENDPOINT: hub = 'https://huggingface.co', HF_TOKEN: token } = process.env;
  job.notice(`Fetching the tokenizer of ${name} from ${hub}.`);
  // tokenizer.json is fetched last, since its presence means that the folder is complete.
  for (const file of [CONFIG, MAIN]) {
    let bytes: Uint8Array;
    try {
      const response = await fetch(`${hub}/${name}/resolve/main/${file}`, {
        headers: token ? { authorization: `Bearer ${token}` } : {},
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.status === 404 && file === CONFIG) continue;
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      bytes = new Uint8Array(await response.arrayBuffer());
      JSON.parse(new TextDecoder().decode(bytes));
    } catch (error) {
      throw new DataError(
        `${name} is no file here, and no tokenizer could be fetched by that name from ${hub} (${reasonOf(error)}). ` +
          'Check the name, set HF_TOKEN if the model is gated, or give the path of a tokenizer.json.',
      );
    }
    await mkdir(folder, { recursive: true });
    await writeFile(path.join(folder, `${file}.${process.pid}`), bytes);
    await rename(path.join(folder, `${file}.${process.pid}`), path.join(folder, file));
  }
  return folder;
}

/** `source` is the file's path, or the model's name. */
export async function readTokenizer(
  given: string,
  job: Job,
): Promise<{ source: string; text: string; configText?: string }> {
  const byName = isModelName(given) && !existsSync(given);
  const place = byName ? await download(given, job) : given;
  const file = statSync(place).isDirectory() ? path.join(place, MAIN) : place;
  const config = path.join(path.dirname(file), CONFIG);
  return {
    source: byName ? given : path.resolve(file),
    text: new TextDecoder().decode(await readFile(file)),
    configText: existsSync(config) ? new TextDecoder().decode(await readFile(config)) : undefined,
  };
}
