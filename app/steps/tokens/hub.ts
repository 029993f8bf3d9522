// A model's files on the Hugging Face Hub, with the settings, login and cache of huggingface_hub.
// The Hub's JavaScript client knows the cache's layout. Its downloads need headers that mirrors
// leave out, so the request is made here.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { getHFHubCachePath, getRepoFolderName, HUB_URL } from '@huggingface/hub';
import { DataError, reasonOf } from '../../base/errors.js';
import { download, type Download } from '../../system/download.js';
import { withHome } from '../../system/local-path.js';

export interface HubModel {
  name: string;
  /** A branch, a tag or a commit. */
  revision: string;
}

const TIMEOUT_SECONDS = 60;

function isOn(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(process.env[variable] ?? '');
}

function textOf(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

export function hubAddress(): string {
  return (process.env.HF_ENDPOINT || HUB_URL).replace(/\/+$/, '');
}

/** The variable that forbids requests, if one does. */
export function offlineVariable(): string | undefined {
  return ['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'].find(isOn);
}

/** `source` is the variable or file that holds the token. */
function findLogin(): { token: string; source: string } | undefined {
  if (isOn('HF_HUB_DISABLE_IMPLICIT_TOKEN')) return undefined;
  const { env } = process;
  const home =
    env.HF_HOME || path.join(env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'huggingface');
  const file = withHome(env.HF_TOKEN_PATH || path.join(home, 'token'));
  const variable = ['HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN'].find((name) => env[name]?.trim());
  const token = variable ? env[variable]!.trim() : textOf(file);
  return token ? { token, source: variable ?? file } : undefined;
}

/** The path of a file in huggingface_hub's cache. Null if the cache knows that the model lacks it. */
export function inHubCache({ name, revision }: HubModel, file: string): string | null | undefined {
  const folder = path.join(
    withHome(getHFHubCachePath()),
    getRepoFolderName({ name, type: 'model' }),
  );
  const commit = textOf(path.join(folder, 'refs', revision)) ?? revision;
  const cached = path.join(folder, 'snapshots', commit, file);
  if (existsSync(cached)) return cached;
  return existsSync(path.join(folder, '.no_exist', commit, file)) ? null : undefined;
}

/** Why the Hub refused, and what to do. */
function explainRefusal({ name, revision }: HubModel, { status, headers }: Download): string {
  const [hub, login, code] = [hubAddress(), findLogin(), headers.get('x-error-code')];
  const logIn = 'log in with `hf auth login`, or set HF_TOKEN';
  if (code === 'GatedRepo')
    return login
      ? `${name} is gated, and the token in ${login.source} gives no access to it. Accept its terms at ${hub}/${name} with that account, and check that the token is valid and may read gated models.`
      : `${name} is gated. Accept its terms at ${hub}/${name}, and then ${logIn}.`;
  if (code === 'RevisionNotFound')
    return `${name} has no revision ${revision}. Name a branch, a tag or a whole commit hash.`;
  // The Hub does not tell a private model from one that does not exist.
  if ([401, 403, 404].includes(status))
    return (
      `${name} is no file here, and ${hub} shows no model of that name (HTTP ${status}). Check the name. ` +
      `If the model is private, ${login ? `check that the token in ${login.source} may read it` : logIn}.`
    );
  return `${hub} did not give the files of ${name} (HTTP ${status}). Try again later.`;
}

function firstCause(error: unknown): unknown {
  if (error instanceof AggregateError) return firstCause(error.errors[0]);
  return error instanceof Error && error.cause instanceof Error ? firstCause(error.cause) : error;
}

/**
 * Fetches one of a model's files. Returns `absent` if the model lacks it, and `unknown` if a
 * mirror does not say whether it is the file or the model that is missing.
 */
export async function fetchFromHub(
  model: HubModel,
  file: string,
  signal?: AbortSignal,
): Promise<Uint8Array | 'absent' | 'unknown'> {
  const [hub, login] = [hubAddress(), findLogin()];
  const failure = (reason: string): DataError =>
    new DataError(
      `${model.name} is no file here, and it could not be fetched from ${hub} (${reason}). ` +
        'Check the connection, set HTTPS_PROXY behind a proxy, or give the path of a tokenizer.json.',
    );
  const answer = await download(
    `${hub}/${model.name}/resolve/${encodeURIComponent(model.revision)}/${file}`,
    {
      headers: login ? { authorization: `Bearer ${login.token}` } : {},
      timeoutMs: (Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || TIMEOUT_SECONDS) * 1000,
      signal,
    },
  ).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw failure(reasonOf(firstCause(error)));
  });
  const code = answer.headers.get('x-error-code');
  if (code === 'EntryNotFound') return 'absent';
  if (answer.status === 404 && !code) return 'unknown';
  if (answer.status !== 200) throw new DataError(explainRefusal(model, answer));
  const text = new TextDecoder().decode(answer.bytes);
  try {
    // A chat template is the only file that is not JSON, and it is no web page either.
    if (file.endsWith('.json') || /^\s*<(!doctype|html)/i.test(text)) JSON.parse(text);
  } catch {
    throw failure("the answer is not JSON, and may be a network's login page");
  }
  return answer.bytes;
}
