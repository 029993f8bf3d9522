// The commands. Each loads its call only when it runs, which keeps start-up short.
import { Command, type Option } from 'commander';
import type { Row } from '../../app/calls/head.js';
import { cellJson } from '../../app/columns/cell.js';
import { packageInfo } from '../../app/installation.js';
import type { JobOptions } from '../../app/job.js';
import { counted, size } from '../../app/wording.js';
import { LAYOUT, READING, toNumber, WRITING, type Flags } from './flags.js';
import { showHealth } from './show-health.js';
import { showComparison, showConverted, showPlan } from './show-plan.js';
import { showProfile } from './show-profile.js';
import { addWindowCommands } from './window-commands.js';

const SOURCES =
  'files, folders or globs of JSON, CSV, text, Parquet, Arrow, NumPy, TFRecord or audio';
const EXAMPLES = `
Examples:
  hemline train.jsonl
  hemline profile train.jsonl
  hemline plan train.jsonl --length p99
  hemline convert train.jsonl -o out --strategy bucket --buckets 4
  hemline run out/pipeline.yaml next-month.jsonl -o out2

Exit codes: 0 success, 1 a fault in the data or the job, 2 a wrong call.`;

function rowJson(row: Row, strict: boolean): string {
  return `{${[...row].map(([name, cell]) => `${JSON.stringify(name)}:${cellJson(cell, strict)}`).join(',')}}`;
}

/** `print` takes the lines of a command's result. */
export function makeProgram(options: JobOptions, print: (lines: string[]) => void): Command {
  const program = new Command('hemline')
    .description('Turns variable-length data into TFRecords that batch.')
    .version(packageInfo.version)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();
  const command = (name: string, description: string, ...groups: (() => Option)[][]): Command => {
    const added = program
      .command(name)
      .description(description)
      .option('--json', 'print the result as one JSON value');
    for (const option of groups.flat()) added.addOption(option());
    return added;
  };
  const report = <Result>(
    result: Result,
    json: boolean | undefined,
    show: (result: Result) => string[],
  ): void => print(json ? [JSON.stringify(result)] : show(result));

  addWindowCommands(program, options, print);

  command('profile', 'show the columns, their lengths and their nulls', READING)
    .argument('<source...>', SOURCES)
    .action(async (sources: string[], { json, ...flags }: Flags) => {
      const { profile } = await import('../../app/calls/profile.js');
      report(await profile({ ...flags, sources }, options), json, showProfile);
    });

  command('plan', 'a dry run; without --strategy, compare the strategies', LAYOUT, READING, WRITING)
    .argument('[source...]', SOURCES)
    .option('--histogram <FILE>', 'plan from lines of length,count, in place of sources')
    .action(async (sources: string[], { json, ...flags }: Flags) => {
      const { compare, plan } = await import('../../app/calls/plan.js');
      if (flags.strategy) report(await plan({ ...flags, sources }, options), json, showPlan);
      else report(await compare({ ...flags, sources }, options), json, showComparison);
    });

  command(
    'convert',
    'write shards, loader.py, pipeline.yaml and manifest.json',
    WRITING,
    LAYOUT,
    READING,
  )
    .argument('[source...]', SOURCES)
    .action(async (sources: string[], { json, ...flags }: Flags) => {
      const { convert } = await import('../../app/calls/convert.js');
      report(await convert({ ...flags, sources }, options), json, showConverted);
    });

  command(
    'run',
    'convert as a pipeline says; a flag replaces its setting',
    WRITING,
    LAYOUT,
    READING,
  )
    .argument('<pipeline>', 'a pipeline.yaml')
    .argument('[source...]', "other sources, which get the pipeline's dtypes, shapes and widths")
    .action(async (pipeline: string, sources: string[], { json, ...flags }: Flags) => {
      const { run } = await import('../../app/calls/run.js');
      report(await run(pipeline, { ...flags, sources }, options), json, showConverted);
    });

  command('head', 'print the first rows as JSON Lines', READING)
    .argument('<source...>', `an output folder, or ${SOURCES}`)
    .option('-n, --rows <N>', 'how many; 10 by default', toNumber)
    .option('--padded', "show an output folder's padding too")
    .action(async (sources: string[], { json = false, ...flags }: Flags) => {
      const { head } = await import('../../app/calls/head.js');
      const rows = (await head({ ...flags, sources }, options)).map((row) => rowJson(row, json));
      print(json ? [`[${rows.join(',')}]`] : rows);
    });

  command('verify', "check an output folder's checksums, records and ledger")
    .argument('<dir>', 'an output folder')
    .action(async (folder: string, { json }: Flags) => {
      const { verify } = await import('../../app/calls/verify.js');
      report(await verify(folder, options), json, ({ records, shards, bytes }) => [
        `${folder} is sound: ${counted(records, 'record')} in ${counted(shards, 'shard')} (${size(bytes)}), and the ledger balances.`,
      ]);
    });

  const reportHealth = async (json?: boolean): Promise<void> => {
    const { doctor } = await import('../../app/calls/doctor.js');
    report(await doctor(), json, showHealth);
  };
  command('doctor', 'say what works here, and how to get what is missing').action(
    ({ json }: Flags) => reportHealth(json),
  );

  command('link-tensorflow', 'build the TensorFlow binding against a libtensorflow that you have')
    .argument(
      '<prefix>',
      "the folder that holds its include and lib, or Python's tensorflow package",
    )
    .action(async (prefix: string, { json }: Flags) => {
      const { linkTensorflow } = await import('../../app/engines/link.js');
      const { loadBinding } = await import('../../app/engines/binding.js');
      await linkTensorflow(prefix);
      loadBinding('auto');
      await reportHealth(json);
    });

  return program;
}
