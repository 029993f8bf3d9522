import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DataError, UsageError } from '../base/errors.js';
import { parseConfig, strategyOf, type Config } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { addTrainedTokens } from '../driver/trained-tokens.js';
import { solverFor } from '../engines/solver.js';
import { exportIndexedReader } from '../export/indexed-reader.js';
import { jsonSchemaText } from '../export/pipeline-schema.js';
import { exportLoader } from '../export/readers.js';
import { reportHtml } from '../export/report.js';
import { isReportOfFolder, reportOfFolder } from '../export/report-of-folder.js';
import { tfDataSource } from '../export/tf-data.js';
import { ownFiles, realTarget } from '../folder/destination.js';
import { PIPELINE_FILE } from '../folder/manifest.js';
import { readManifest } from '../folder/read-manifest.js';
import { planInput, planStrategy } from '../plan/plan.js';
import { withDrawnShares } from '../plan/split-draw.js';
import type { Plan } from '../plan/types.js';
import { makeProfile, type Profile } from '../profile/profile.js';
import { isOutputFolder } from '../sources/files/folder-files.js';
import { findFiles } from '../sources/files/splits.js';
import { compileSteps } from '../steps/compile.js';
import { filesOf } from '../steps/parse.js';
import { Job, type JobOptions } from '../system/job.js';
import { outputPath } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { readPipeline } from './pipeline.js';

export const EXPORT_KINDS = [
  'torch',
  'tf-data',
  'report',
  'schema',
  'spark',
  'grain',
  'loader',
  'prepare',
] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

export interface ExportSettings {
  /** The file to write; for `loader`, `torch` and `grain` the folder, which is the shards' own by default. */
  output?: string;
  /** Replaces a file that is there. */
  overwrite?: boolean;
}

export interface Exported {
  kind: ExportKind;
  /** Those that were written. */
  files: string[];
  /** The export itself, where it is one file and no output was named. */
  text?: string;
}

/** Reads the sources, so that the plan is today's even for a pipeline that has never been run. */
async function planOf(config: Config, job: Job): Promise<{ plan: Plan; profile: Profile }> {
  return withDataset(
    await findFiles(config, job),
    config,
    job,
    { values: false },
    async (dataset) => {
      const strategy = strategyOf(config);
      const drawn = withDrawnShares(dataset, config);
      const input = planInput(drawn, config, await solverFor(strategy));
      const { plan, breaches } = planStrategy(input, strategy);
      addTrainedTokens(drawn, plan);
      for (const notice of [...plan.notices, ...breaches]) job.notice(notice);
      return { plan: { ...plan, notices: job.notices }, profile: makeProfile(dataset) };
    },
  );
}

/** Even with `overwrite`, an export must not take the place of anything that its job reads or wrote. */
async function checkReplaceable(output: string, pipeline: string, config: Config): Promise<void> {
  // An export of an output folder needs no sources, so they may be gone.
  const sources = (await findFiles(config, new Job()).catch(() => [])).map((file) => file.path);
  const inputs = [pipeline, ...config.sources, ...sources, ...filesOf(compileSteps(config))];
  const target = realTarget(output);
  const isInput = inputs.some((file) => realTarget(file) === target);
  if (isInput || ownFiles(path.dirname(target))?.includes(path.basename(target)))
    throw new DataError(
      `${output} is ${isInput ? "one of the job's own inputs" : 'a part of an output folder'}, and is not replaced. Name another file with -o.`,
    );
}

/** A pipeline's plan for another tool. `pipeline` may be an output folder, and `schema` needs none. */
export function exportPlan(
  kind: ExportKind,
  pipeline?: string,
  { output: given, overwrite = false }: ExportSettings = {},
  options?: JobOptions,
): Promise<Exported> {
  return explained(async () => {
    const output = given === undefined ? undefined : outputPath(given);
    if (!EXPORT_KINDS.includes(kind))
      throw new UsageError(`There is no export ${kind}. There are: ${EXPORT_KINDS.join(', ')}.`);
    const addsToFolder = kind === 'torch' || kind === 'grain' || kind === 'loader';
    if (!addsToFolder && output !== undefined && !overwrite && existsSync(output))
      throw new DataError(
        `${output} is already there. Pass --overwrite to replace it, or name another file with -o.`,
      );
    const deliver = async (text: string): Promise<Exported> => {
      if (output === undefined) return { kind, files: [], text };
      await writeFile(output, text);
      return { kind, files: [output] };
    };
    if (kind === 'schema') return deliver(jsonSchemaText());
    if (pipeline === undefined)
      throw new UsageError(
        `Name the pipeline.yaml to export, as in: hemline export ${kind} out/pipeline.yaml`,
      );
    const file = isOutputFolder(pipeline) ? path.join(pipeline, PIPELINE_FILE) : pipeline;
    const config = parseConfig(await readPipeline(file));
    const job = new Job(options, config.threads);
    const folderOfRun = (): string => {
      const folder = isOutputFolder(pipeline) ? pipeline : config.output;
      if (folder !== undefined && isOutputFolder(folder)) return folder;
      throw new DataError(
        `${file} has not been run, so there are no shards to ${kind === 'prepare' ? 'match' : kind === 'loader' ? 'load' : 'index'}. Run it, and export the pipeline.yaml in its output folder.`,
      );
    };
    if (addsToFolder) {
      const folder = folderOfRun();
      const [manifest, place] = [
        await readManifest(folder),
        { target: output ?? folder, overwrite },
      ];
      const files = await (kind === 'loader'
        ? exportLoader(folder, manifest, place, job)
        : exportIndexedReader(kind, folder, manifest, place, job));
      return { kind, files };
    }
    if (output !== undefined && existsSync(output)) await checkReplaceable(output, file, config);
    if (kind === 'prepare') {
      const { prepareSource } = await import('../export/prepare/prepare.js');
      return deliver(await prepareSource(folderOfRun(), config, job));
    }
    if (kind === 'spark') {
      const { sparkSource } = await import('../export/spark.js');
      return deliver(await sparkSource(file, config, job));
    }
    if (kind === 'report' && (await isReportOfFolder(pipeline)))
      return deliver(await reportOfFolder(path.dirname(file), () => planOf(config, job), job));
    const { plan, profile } = await planOf(config, job);
    if (kind === 'tf-data') return deliver(tfDataSource(plan, config));
    const title = config.name ?? path.basename(config.sources[0] ?? file);
    return deliver(reportHtml(title, profile, plan, await readFile(file, 'utf8')));
  }, given);
}
