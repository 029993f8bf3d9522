// The commands. Each loads its call only when it runs, which keeps start-up short.
import { Command, type Option } from 'commander';
import { DataError, UsageError } from '../../app/base/errors.js';
import { listed } from '../../app/base/wording.js';
import type { ExportKind, ExportSettings } from '../../app/calls/export.js';
import type { Row } from '../../app/calls/head.js';
import type { MergeSettings } from '../../app/calls/merge.js';
import { describeVerified } from '../../app/calls/verify-text.js';
import { toNumber } from '../../app/config/settings/flag-syntax.js';
import { SETTINGS } from '../../app/config/settings/table.js';
import type { StepDescription } from '../../app/steps/describe.js';
import { packageInfo } from '../../app/system/installation.js';
import { Job, type JobOptions } from '../../app/system/job.js';
import { native } from '../../app/system/native.js';
import { cellJson } from '../../app/values/cell.js';
import { LAYOUT, READING, SOURCE, WRITING, type Flags } from './flags.js';
import { relaunchForLibrary } from './relaunch.js';
import { showAudit } from './show-audit.js';
import { showHealth } from './show-health.js';
import { showComparison, showConverted, showPart, showPlan } from './show-plan.js';
import { showProfile } from './show-profile.js';
import { stepHelp } from './show-steps.js';
import { addWindowCommands } from './window-commands.js';

const SOURCES = SETTINGS.sources.help;
const EXAMPLES = `
Examples:
  hemline train.jsonl
  hemline suggest clicks.csv
  hemline profile train.jsonl
  hemline plan train.jsonl --length p99
  hemline convert train.jsonl -o out --strategy bucket --buckets 4
  hemline run out/pipeline.yaml next-month.jsonl -o out2

Exit codes: 0 success, 1 a fault in the data or the job, 2 a wrong call.`;

function rowJson(row: Row, strict: boolean): string {
  return `{${[...row].map(([name, cell]) => `${JSON.stringify(name)}:${cellJson(cell, strict)}`).join(',')}}`;
}

/** `print` takes the lines of a command's result. `kinds` are the steps that --help lists. */
export function makeProgram(
  options: JobOptions,
  print: (lines: string[]) => void,
  kinds: readonly StepDescription[] = [],
): Command {
  const program = new Command('hemline')
    .description('Turns variable-length data into TFRecords that batch.')
    .version(packageInfo.version)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Add --help to see the options.')
    .hook('preAction', (_, chosen) => relaunchForLibrary(chosen, options.signal))
    .exitOverride();
  const command = (name: string, description: string, ...groups: (() => Option)[][]): Command => {
    const added = program
      .command(name)
      .description(description)
      .option('--json', 'print the result as one JSON value');
    for (const option of groups.flat()) added.addOption(option());
    if (groups.includes(READING))
      added.addHelpText('after', () =>
        stepHelp(kinds, (text) => added.createHelp().boxWrap(text, 74)),
      );
    return added;
  };
  const report = <Result>(
    result: Result,
    json: boolean | undefined,
    show: (result: Result) => string[],
  ): void => print(json ? [JSON.stringify(result)] : show(result));

  addWindowCommands(program, options, print);

  command('suggest', 'say which job the data seems to be for, and give its pipeline', SOURCE)
    .argument('<source...>', SOURCES)
    .option('--tokenizer <PATH>', 'a file, a folder or a Hub name, for the jobs that need one')
    .action(async (sources: string[], { json, ...flags }: Flags & { tokenizer?: string }) => {
      const { suggest } = await import('../../app/calls/suggest.js');
      const { asPipelines, showSuggested } = await import('./show-suggested.js');
      const suggested = await suggest({ ...flags, sources }, options);
      print(json ? [JSON.stringify(asPipelines(suggested))] : showSuggested(suggested));
    });

  command('profile', 'show the columns, their lengths and their nulls', READING)
    .argument('<source...>', SOURCES)
    .action(async (sources: string[], { json, ...flags }: Flags) => {
      const { profile } = await import('../../app/calls/profile.js');
      report(await profile({ ...flags, sources }, options), json, showProfile);
    });

  command(
    'plan',
    'show what a conversion would give, and write nothing; without --strategy, compare the strategies',
    LAYOUT,
    READING,
    WRITING,
  )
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
      native().keepFreedMemory();
      report(await convert({ ...flags, sources }, options), json, showConverted);
    });

  command(
    'run',
    'convert as a pipeline says; a flag replaces its setting, and --step adds a step',
    WRITING,
    LAYOUT,
    READING,
  )
    .argument('<pipeline>', 'a pipeline.yaml')
    .argument('[source...]', "other sources, which get the pipeline's dtypes, shapes and widths")
    .option(
      '--part <I/N>',
      'convert only share I of N, from 0, of a pinned pipeline, for merge to join with the others',
    )
    .action(
      async (
        pipeline: string,
        sources: string[],
        { json, part, ...flags }: Flags & { part?: string },
      ) => {
        native().keepFreedMemory();
        if (part === undefined) {
          const { run } = await import('../../app/calls/run.js');
          report(await run(pipeline, { ...flags, sources }, options), json, showConverted);
        } else {
          const { runPart } = await import('../../app/calls/run-part.js');
          report(await runPart(pipeline, part, { ...flags, sources }, options), json, showPart);
        }
      },
    );

  command('merge', 'join the parts that run --part wrote into one output folder')
    .argument('<dir...>', "the parts' folders, or a folder that holds them")
    .option('-o, --output <DIR>', 'the folder to write')
    .option('--overwrite', 'replace a folder that Hemline wrote')
    .action(async (folders: string[], { json, ...flags }: Flags & MergeSettings) => {
      const { merge } = await import('../../app/calls/merge.js');
      report(await merge(folders, flags, options), json, showConverted);
    });

  command('head', 'print the first rows as JSON Lines', READING)
    .argument('<source...>', `an output folder, or ${SOURCES}`)
    .option('-n, --rows <N>', 'how many rows; 10 by default', toNumber)
    .option('--padded', "show an output folder's padding too")
    .option('--decode', 'show token ids as text, with what is trained on between ⟦ and ⟧')
    .action(async (sources: string[], { json = false, ...flags }: Flags) => {
      const { head } = await import('../../app/calls/head.js');
      const rows = (await head({ ...flags, sources }, options)).map((row) => rowJson(row, json));
      print(json ? [`[${rows.join(',')}]`] : rows);
    });

  command('verify', "check an output folder's checksums, records and ledger")
    .argument('[dir]', 'an output folder')
    .argument('[source...]', 'where its sources are now, if they have moved')
    .option('--against-source', 'compare every value, length and pad cell with the sources')
    .option(
      '--python [PATH]',
      'read it through its loader.py with your own TensorFlow; python3 by default',
    )
    .action(
      async (
        given: string | undefined,
        sources: string[],
        { json, ...flags }: Flags & { againstSource?: true; python?: true | string },
      ) => {
        const { verify } = await import('../../app/calls/verify.js');
        // In `verify --python DIR`, the flag has taken the folder.
        const [folder, python] = given === undefined ? [flags.python, true] : [given, flags.python];
        if (typeof folder !== 'string') throw new UsageError('Name the output folder to verify.');
        if (sources.length > 0 && !flags.againstSource)
          throw new UsageError(
            'Sources are read only with --against-source. Add it, or name one folder.',
          );
        const againstSource = flags.againstSource && sources;
        report(await verify(folder, { ...options, againstSource, python }), json, (verified) => [
          `${folder} is sound: ${describeVerified(verified)}`,
        ]);
      },
    );

  command('audit', 'look for padding that the data already has', READING)
    .argument('<source...>', SOURCES)
    .action(async (sources: string[], { json, ...flags }: Flags) => {
      const { audit } = await import('../../app/calls/audit.js');
      report(await audit({ ...flags, sources }, options), json, showAudit);
    });

  command('export', "give a pipeline's plan to another tool")
    .argument(
      '<kind>',
      "prepare (Python that makes a batch of new examples), loader (today's loader.py, for an older folder), torch or grain (index files, and a dataset for PyTorch or a source for Grain), tf-data (Python for a dataset of your own), spark (a PySpark job), report (HTML) or schema (pipeline.yaml's JSON Schema)",
    )
    .argument('[pipeline]', 'a pipeline.yaml, or an output folder')
    .option(
      '-o, --output <PATH>',
      "the file, in place of standard output; for loader, torch and grain the folder, in place of the shards' own",
    )
    .option('--overwrite', 'replace that file')
    .action(
      async (
        kind: ExportKind,
        pipeline: string | undefined,
        { json, ...flags }: Flags & ExportSettings,
      ) => {
        const { exportPlan } = await import('../../app/calls/export.js');
        report(await exportPlan(kind, pipeline, flags, options), json, ({ files, text }) =>
          text === undefined
            ? [`Wrote ${listed(files.toReversed(), 3)}.`]
            : text.trimEnd().split(/\r?\n/),
        );
      },
    );

  const reportHealth = async (json?: boolean, full?: boolean): Promise<void> => {
    const { doctor } = await import('../../app/calls/doctor.js');
    const health = await doctor({ ...options, full });
    report(health, json, showHealth);
    const failed = health.checks?.filter(({ problem }) => problem).map(({ name }) => name) ?? [];
    if (failed.length > 0) throw new DataError(`These checks failed: ${listed(failed)}.`);
  };
  command('doctor', 'say what works here, and how to get what is missing')
    .option('--full', "also run each kind of tensor work, and compare it with the CPU's result")
    .action(({ json, full }: Flags & { full?: true }) => reportHealth(json, full));

  command('link-tensorflow', 'build the TensorFlow binding against a libtensorflow that you have')
    .argument(
      '<prefix>',
      "the folder that holds its include and lib, or Python's tensorflow package",
    )
    .action(async (prefix: string, { json }: Flags) => {
      const { linkTensorflow } = await import('../../app/engines/link.js');
      const { loadBinding } = await import('../../app/engines/binding.js');
      await linkTensorflow(prefix);
      loadBinding('auto', new Job(options));
      await reportHealth(json);
    });

  command('use-tensorflow', 'run on another libtensorflow from now on, with nothing to compile')
    .argument('[prefix]', 'the folder that holds its lib')
    .option('--reset', 'go back to the library that the binding came with')
    .action(async (prefix: string | undefined, { json, reset }: Flags & { reset?: true }) => {
      if (!prefix === !reset) throw new UsageError('Name a folder, or give --reset.');
      const { useLibrary } = await import('../../app/engines/binding.js');
      const { saveLibrary } = await import('../../app/engines/library.js');
      if (prefix) useLibrary(prefix, new Job(options));
      else saveLibrary(undefined);
      if (process.env.HEMLINE_LIBTENSORFLOW)
        options.onNotice?.('HEMLINE_LIBTENSORFLOW is set, and goes before this setting.');
      await reportHealth(json);
    });

  return program;
}
