// The plan as a PySpark job. The pipeline's sources are a sample that fixes the types and widths.
import path from 'node:path';
import { listed } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { splitShares, strategyOf, type Config, type Settings } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';
import { encodeSettings } from '../config/yaml.js';
import { defaultName } from '../driver/default-name.js';
import { SCHEMA_COMMENT } from '../driver/describe-folder.js';
import { renamingNotice } from '../driver/fill-folder.js';
import { withDataset } from '../driver/open.js';
import { pinSettings } from '../driver/pin.js';
import { solverFor } from '../engines/solver.js';
import { FORMAT, SCHEMA_FILE, TFDS_INFO_FILE, type Manifest } from '../folder/manifest.js';
import { planInput, planStrategy } from '../plan/plan.js';
import { Router } from '../plan/route.js';
import { withDrawnShares } from '../plan/split-draw.js';
import { planStorage } from '../plan/storage.js';
import { hasSlots, type Plan } from '../plan/types.js';
import { isOutputFolder } from '../sources/files/folder-files.js';
import { findFiles } from '../sources/files/splits.js';
import { packageInfo } from '../system/installation.js';
import type { Job } from '../system/job.js';
import { isAddress } from '../system/local-path.js';
import { loaderSource } from '../write/loader.js';
import { block, constant, literal, longLiteral, type Literal } from '../write/python.js';
import { tfdsFiles, tfdsNotices } from '../write/tfds.js';
import { jsonSchemaText } from './pipeline-schema.js';
import { sparkPartsSource } from './spark-parts.js';
import { sparkProgram } from './spark-program.js';
import { findUnreadable } from './spark-sample.js';
import { unhonouredSettings } from './spark-settings.js';
import { sampleNotices, withFixedWidths } from './spark-widths.js';

/**
 * The parts of a manifest that do not depend on the rows. The job fills in the counts, the shards
 * and the sources.
 */
function blankManifest(
  name: string,
  plan: Plan,
  { columns }: Dataset,
  { compression }: Config,
): Manifest {
  const { ledger, notices: _, losses: _losses, packing, ...rules } = plan;
  const notices: string[] = [];
  const storage = planStorage(plan, (...names) => notices.push(renamingNotice(...names)));
  const rows = { read: 0, kept: 0, dropped: 0, skipped: 0, cut: 0, divided: 0 };
  return {
    format: FORMAT,
    hemline: packageInfo.version,
    name,
    engine: { name: 'spark', device: 'cpu', nativeColumns: [] },
    compression,
    sources: [],
    schema: plan.columns.map(({ name: column, dtype, shape, jagged }, index) => ({
      name: column,
      dtype,
      shape,
      jagged,
      timeUnit: columns[index]!.timeUnit,
    })),
    storage,
    plan: {
      ...rules,
      draws: [],
      records: 0,
      efficiency: 0,
      attentionEfficiency: 0,
      ...(packing && {
        packing: { sequences: 0, segments: 0, bound: 0, gap: 0, method: 'best-fit', samples: [] },
      }),
      buckets: plan.buckets.map(({ widths }) => ({ widths, records: 0 })),
      splits: [],
    },
    shards: [],
    ledger: { ...ledger, rows, records: 0, columns: [] },
    skippedRows: [],
    notices: [...notices, ...tfdsNotices(compression, storage)],
  };
}

function located(given: string): string {
  return isAddress(given) ? given : path.resolve(given);
}

function planSpec(manifest: Manifest, plan: Plan, dataset: Dataset, config: Config): string[] {
  const absolute = (files: readonly string[]): string[] => files.map(located);
  const placed = [...config.split].flatMap(([split, part]): [string, string[]][] =>
    typeof part === 'number' ? [] : [[split, absolute(part)]],
  );
  const { output, maxSegments, shardSize } = config;
  const detected = plan.columns
    .map(({ name }) => name)
    .filter((name) => !config.dtype.has(name) || config.detected.includes(name));
  const budgets = (['maxRowsLost', 'maxValuesLost', 'maxPadding'] as const).flatMap(
    (key): [string, Literal][] => (config[key] === undefined ? [] : [[flagName(key), config[key]]]),
  );
  const slots = hasSlots(plan) ? plan.buckets[0]!.widths[1] : undefined;
  const segments = Math.min(slots ?? Infinity, maxSegments ?? Infinity);
  return [
    '# What is read and written, unless the command line says otherwise.',
    constant('SOURCES: list[str]', absolute(config.sources)),
    constant('SPLIT_SOURCES: dict[str, list[str]]', new Map(placed)),
    constant('SPLIT_BY_NAME', config.splitByName),
    constant('OUTPUT: str | None', output && !isOutputFolder(output) ? located(output) : null),
    constant('FORMAT: str | None', config.format ?? null),
    '# The columns to read. Without a list, a key that the plan lacks is an error.',
    constant('WANTED: list[str] | None', config.columns ?? null),
    '# The columns whose dtype the pipeline does not give, where a value must be of the same kind.',
    constant('DETECTED: list[str]', detected),
    constant('SKIP_BAD_ROWS', config.badRows === 'skip'),
    constant('SHARES: dict[str, float]', new Map(splitShares(config))),
    constant('SHARD_SIZE: dict[str, int]', shardSize),
    constant('BUDGETS: dict[str, int | str]', new Map(budgets)),
    '# Axes that are cut and padded as one are a dimension. Anything over its limit overflows.',
    constant(
      'LIMITS: list[int]',
      plan.dimensions.map(({ limit }) => limit ?? 2 ** 31 - 1),
    ),
    '# By bucket and dimension, the most that a record keeps.',
    constant(
      'CAPS: list[list[int]]',
      new Router(plan, dataset).caps.map((caps) => [...caps]),
    ),
    '# The most sequences in a pack.',
    constant('SEGMENTS: int | None', segments < Infinity ? segments : null),
    '# The job fills in the counts, the sources and the shards.',
    constant('MANIFEST: dict[str, Any]', JSON.parse(JSON.stringify(manifest)) as Literal),
  ];
}

function textsSpec(manifest: Manifest, settings: Settings): string[] {
  const [comment, ...keys] = encodeSettings({ output: '.', ...settings }).split('\n\n');
  const loader = loaderSource(manifest);
  const shardsAt = /(?<=^SHARDS: .* = )\{\}$/m.exec(loader)!.index;
  const { [TFDS_INFO_FILE]: info, ...others } = tfdsFiles(manifest);
  const fixed = Object.entries({ ...others, [SCHEMA_FILE]: jsonSchemaText() }).map(
    ([file, json]) => `${literal(file)}: ${literal(JSON.stringify(JSON.parse(json)))}`,
  );
  return [
    '# The sources go between these two.',
    `PIPELINE_HEAD = ${longLiteral(`${SCHEMA_COMMENT}${comment}\n\n`)}`,
    `PIPELINE_TAIL = ${longLiteral(keys.join('\n\n'))}`,
    '# The shards go between these two.',
    `LOADER_HEAD = ${longLiteral(loader.slice(0, shardsAt))}`,
    `LOADER_TAIL = ${longLiteral(loader.slice(shardsAt + '{}'.length))}`,
    `FIXED_FILES: dict[str, str] = ${block('{', fixed, '}')}`,
    constant('DATASET_INFO: dict[str, Any] | None', info ? (JSON.parse(info) as Literal) : null),
  ];
}

/** The job that needs only Python or, where that cannot do it all, the one that runs Hemline in parts. */
export async function sparkSource(pipeline: string, given: Config, job: Job): Promise<string> {
  const inParts = (reason: string): string => sparkPartsSource(pipeline, given, reason, job);
  const unhonoured = unhonouredSettings(given);
  if (unhonoured.length > 0) return inParts(`the pipeline's ${listed(unhonoured)}`);
  // The job's Python reads files by the rules of the first edition, so the sample must be read so too.
  const config: Config = { ...given, edition: 1 };
  const files = await findFiles(config, job);
  return withDataset(files, config, job, { values: false }, async (dataset) => {
    const unreadable = await findUnreadable(files, dataset, config);
    if (unreadable) return inParts(unreadable);
    const strategy = strategyOf(config);
    const input = planInput(withDrawnShares(dataset, config), config, await solverFor(strategy));
    const { plan: free, breaches } = planStrategy(input, strategy);
    if (free.packing && free.dimensions.length > 1) return inParts('its packs of two groups');
    for (const notice of [...free.notices, ...breaches, ...sampleNotices(free, config)])
      job.notice(notice);
    // The job may skip bad rows even if the sample had none, so the pipeline that it writes must
    // skip them too.
    const skipped = Number(config.badRows === 'skip');
    const name = config.name ?? defaultName(files, config);
    const settings = { name, ...pinSettings(free, { ...dataset, skipped }, config) };
    const plan = withFixedWidths(free, config);
    const manifest = blankManifest(name, plan, dataset, config);
    return sparkProgram({
      plan: planSpec(manifest, plan, dataset, config),
      texts: textsSpec(manifest, settings),
    });
  });
}
