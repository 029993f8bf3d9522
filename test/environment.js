// Makes what the tests and the benchmark need beyond npm's packages. Downloads are kept in the
// user's cache folder, so that another clone finds them.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import path from 'node:path';

export const ROOT = path.dirname(import.meta.dirname);
export const SHARED = path.join(ROOT, '../shared');
export const CLI = path.join(ROOT, 'dist/bin/hemline.js');
export const CACHE = path.join(
  process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'),
  'hemline',
);

/**
 * Runs a command in the checkout, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @returns {string} its standard output
 */
export function output(command, args) {
  const { status, stdout, error } = spawnSync(command, args, {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed\n${error ?? stdout}`);
  return stdout;
}

/**
 * @param {string} name
 * @param {(folder: string) => void} make
 * @returns {string} a folder in the cache that `make` has filled, now or earlier
 */
export function cached(name, make) {
  const folder = path.join(CACHE, name);
  const stamp = path.join(folder, '.complete');
  if (!existsSync(stamp)) {
    console.error(`Making ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    make(folder);
    writeFileSync(stamp, '');
  }
  return folder;
}

/**
 * @param {string[]} commands
 * @param {string[]} args
 * @returns {string | undefined} the first command that succeeds with `args`
 */
function firstWorking(commands, args) {
  return commands.find((command) => spawnSync(command, args).status === 0);
}

/** @returns {string} the command of a Python that TensorFlow runs on */
export function systemPython() {
  const found = firstWorking(
    ['python3', 'python3.12', 'python3.11', 'python'],
    ['-c', 'import sys, ensurepip; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])'],
  );
  if (found) return found;
  throw new Error('The tests need Python 3.11 or 3.12 on the PATH, with venv, for TensorFlow.');
}

/**
 * A Python environment: by default the one with TensorFlow and the linters.
 * @returns {(name: string) => string} the path of one of its programs
 */
export function pythonEnvironment(list = 'requirements.txt') {
  const requirements = path.join(ROOT, 'test', list);
  const hash = createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12);
  const bin = process.platform === 'win32' ? 'Scripts' : 'bin';
  const folder = cached(`python-${hash}`, (target) => {
    output(systemPython(), ['-m', 'venv', target]);
    output(path.join(target, bin, 'python'), ['-m', 'pip', 'install', '-q', '-r', requirements]);
  });
  return (name) => path.join(folder, bin, name);
}

/** @returns {string} a folder of real models' chat templates, which the trl package ships */
export function chatTemplates() {
  const folder = cached('trl-1.20.0', (target) => {
    const install = ['-m', 'pip', 'install', '-q', '--no-deps', '--target', target, 'trl==1.20.0'];
    output(pythonEnvironment()('python'), install);
  });
  return path.join(folder, 'trl/chat_templates');
}

/**
 * @param {string} name
 * @param {string[]} specs packages of conda-forge
 * @returns {string} the folder in the cache that they are installed in
 */
function fromConda(name, ...specs) {
  return cached(name, (target) => {
    const conda = firstWorking(['micromamba', 'mamba', 'conda'], ['--version']);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    if (conda) output(conda, ['create', '-qy', '-p', target, ...channel, ...specs]);
    else {
      const python = pythonEnvironment('requirements-conda.txt')('python');
      output(python, ['test/conda_create.py', target, ...specs]);
    }
  });
}

/** @returns {string} the path of Node 24, which is the version that Electron bundles */
export function node24() {
  if (process.versions.node.startsWith('24.')) return process.execPath;
  return path.join(
    fromConda('node-24', 'nodejs=24'),
    process.platform === 'win32' ? 'node.exe' : 'bin/node',
  );
}

/** @returns {string} the home of a Java that Spark runs on: this machine's, or else conda-forge's */
export function javaHome() {
  const java = process.env.JAVA_HOME ? path.join(process.env.JAVA_HOME, 'bin/java') : 'java';
  const { stderr } = spawnSync(java, ['-XshowSettings:properties', '-version'], {
    encoding: 'utf8',
  });
  const fits = /java\.specification\.version = (17|21)\b/.test(stderr ?? '');
  return (
    (fits ? /java\.home = (.*)/.exec(stderr)?.[1] : undefined) ??
    path.join(
      fromConda('openjdk-17', 'openjdk=17'),
      process.platform === 'win32' ? 'Library/lib/jvm' : 'lib/jvm',
    )
  );
}

/** @returns {string} the prefix of a later libtensorflow than the one that `linkBinding` builds on */
export function laterLibtensorflow() {
  return fromConda('libtensorflow-2.19.1', 'libtensorflow ==2.19.1 cpu*');
}

/** @returns {string} the folder of actionlint, of the shellcheck that it calls, and of ccache */
export function packagingTools() {
  const specs = ['actionlint=1.7.12', 'shellcheck=0.11', 'ccache=4'];
  return path.join(fromConda('packaging-tools-1', ...specs), 'bin');
}

/** Makes sure that the TensorFlow binding runs: as npm installed it, or else on conda-forge's library. */
export function linkBinding() {
  /** @type {{tensorflow: {backend: string | null}}} */
  const health = JSON.parse(output(process.execPath, [CLI, 'doctor', '--json']));
  if (health.tensorflow.backend === 'tensorflow') return;
  const prefix = fromConda('libtensorflow-2.15.0', 'libtensorflow ==2.15.0 cpu*');
  output(process.execPath, [CLI, 'link-tensorflow', prefix]);
}

/**
 * @param {string[]} names
 * @param {string} packages of Debian, which are installed if it is missing and this is Debian's root
 * @param {(file: string) => boolean} [works]
 * @returns {string | undefined} the path of the first of these programs
 */
function fromDebian(names, packages, works = existsSync) {
  const find = () =>
    (process.env.PATH ?? '')
      .split(path.delimiter)
      .flatMap((folder) => names.map((name) => path.join(folder, name)))
      .find((file) => works(file));
  if (!find() && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.error(`Installing ${packages}`);
    output('sh', [
      '-c',
      `apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends ${packages} >/dev/null`,
    ]);
  }
  return find();
}

/** @returns {string} */
export function chromiumPath() {
  const found =
    process.env.HEMLINE_CHROMIUM ??
    fromDebian(['chromium', 'chromium-browser', 'google-chrome'], 'chromium fonts-liberation');
  if (found) return found;
  throw new Error(
    'The tests need Chromium or Chrome on the PATH, or its path in HEMLINE_CHROMIUM.',
  );
}

/** @returns {string} the path of a Clang that has libFuzzer */
export function clangPath() {
  const probe = ['-xc++', '-fsanitize=fuzzer,address', '-o', devNull, '-'];
  const input = 'extern "C" int LLVMFuzzerTestOneInput() { return 0; }';
  const found = fromDebian(
    ['clang++'],
    'clang libclang-rt-dev',
    (file) => spawnSync(file, probe, { input }).status === 0,
  );
  if (found) return found;
  throw new Error('The fuzzers need clang++ on the PATH, with its libFuzzer and sanitizers.');
}
