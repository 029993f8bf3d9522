// Checks that the user's own TensorFlow can read a folder.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codeOf, DataError } from '../base/errors.js';
import { grouped, quoted } from '../base/wording.js';
import type { Manifest } from '../folder/manifest.js';
import { installedPath, unpackedPath } from '../system/installation.js';

const REMEDY =
  'Name a Python that has TensorFlow, with HEMLINE_PYTHON or `hemline verify --python PATH`.';

/** Returns TensorFlow's version. This runs the folder's loader.py. */
export async function readWithPython(
  folder: string,
  { ledger }: Manifest,
  given: string | undefined,
  signal?: AbortSignal,
): Promise<string> {
  const python =
    given ?? process.env.HEMLINE_PYTHON ?? (process.platform === 'win32' ? 'python' : 'python3');
  const script = unpackedPath(installedPath('app/proof/read_folder.py'));
  const env = { TF_CPP_MIN_LOG_LEVEL: '3', ...process.env };
  const { stdout } = await promisify(execFile)(python, [script, folder], {
    env,
    signal,
    maxBuffer: 2 ** 26,
  }).catch((error: Error & { stderr?: string }) => {
    signal?.throwIfAborted();
    if (codeOf(error))
      throw new DataError(`${python} could not be started (${codeOf(error)}). ${REMEDY}`);
    const lines = (error.stderr ?? '').trim().split(/\r?\n/);
    const cause =
      lines.findLast((line) => /^[\w.]+(Error|Exception)\b/.test(line)) ??
      (lines.at(-1) || 'it crashed');
    throw new DataError(
      /No module named '?tensorflow/.test(cause)
        ? `${python} has no TensorFlow. ${REMEDY}`
        : `${python} could not read ${folder}: ${cause}`,
    );
  });
  const last = stdout.trim().split('\n').at(-1)!;
  if (!last.startsWith('{"tensorflow"'))
    throw new DataError(`${python} did not run the check. ${REMEDY}`);
  const { tensorflow, records, written } = JSON.parse(last) as {
    tensorflow: string;
    records: number;
    written: number[];
  };
  const odd = ledger.columns.find((column, index) => column.written !== written[index]);
  if (records === ledger.records && !odd) return tensorflow;
  throw new DataError(
    `Through loader.py, TensorFlow ${tensorflow} reads ${odd ? `another number of values of ${quoted(odd.name)}` : `${grouped(records)} records`} ` +
      "than the ledger has. If loader.py was edited, run the folder's pipeline.yaml again.",
  );
}
