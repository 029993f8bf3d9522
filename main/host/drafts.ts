// Turns opened paths into a draft, and a draft into the text of a pipeline.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../app/base/errors.js';
import { listed } from '../../app/base/wording.js';
import { mapPaths } from '../../app/calls/draft-paths.js';
import { changePipeline, readPipeline } from '../../app/calls/pipeline.js';
import { commandText } from '../../app/config/command.js';
import { withHeldOut, type HeldOut } from '../../app/config/draft-files.js';
import { pathsOf, toDraft, toSettings, type Draft } from '../../app/config/draft.js';
import { encodeSettings } from '../../app/config/yaml.js';
import { realTarget } from '../../app/folder/destination.js';
import { PIPELINE_FILE } from '../../app/folder/manifest.js';
import { readManifest } from '../../app/folder/read-manifest.js';
import type { Output } from '../../app/session/api.js';
import { isOutputFolder } from '../../app/sources/files/folder-files.js';
import { isAddress } from '../../app/system/local-path.js';
import { isInside, type Places } from './places.js';

function pipelineAt(file: string): string | undefined {
  if (isOutputFolder(file)) return path.join(file, PIPELINE_FILE);
  return /\.ya?ml$/i.test(file) ? file : undefined;
}

async function openPipeline(file: string, data: string[]): Promise<Draft> {
  const saved = await readPipeline(file);
  const own = pathsOf(toDraft(saved, file)).map(realTarget);
  const isOwn = (given: string): boolean =>
    own.some((source) => source === realTarget(given) || isInside(source, realTarget(given)));
  // As with `hemline run`, other sources get the pipeline's settings but not its output folder.
  const settings = data.every(isOwn)
    ? saved
    : { ...(await changePipeline(saved, { sources: data })), output: undefined };
  return mapPaths(toDraft(settings, file), (name) => (isAddress(name) ? name : path.resolve(name)));
}

/** `paths` are absolute. `heldOut` gives the splits of those that are not to be sources. */
export async function openPaths(
  paths: string[],
  places: Places,
  heldOut: HeldOut = new Map(),
): Promise<Output<'open'>> {
  const pipelines = paths.flatMap((file) => pipelineAt(file) ?? []);
  const data = paths.filter((file) => pipelineAt(file) === undefined);
  if (pipelines.length > 1)
    throw new UsageError(`${listed(pipelines)} are all pipelines. Open one at a time.`);
  const [pipeline] = pipelines;
  const folder = paths.find(isOutputFolder);
  // A part of a job has no pipeline, and reading its manifest says what to do with it.
  if (folder && !existsSync(pipeline!)) await readManifest(folder);
  const draft = pipeline
    ? await openPipeline(pipeline, data)
    : withHeldOut(toDraft({ sources: data }), heldOut);
  if (draft.output !== undefined && places.isCopy(draft.output)) draft.output = undefined;
  draft.output ??= places.newOutput(pathsOf(draft));
  return {
    draft: mapPaths(draft, (file) => places.short(file)),
    fromPipeline: !!pipeline,
    result: data.length === 0 ? folder : undefined,
  };
}

/**
 * The draft as YAML and as a command. Paths are absolute, since the text may be pasted anywhere.
 */
export function describeDraft(draft: Draft, places: Places): Output<'describe'> {
  const absolute = mapPaths(draft, (file) => places.absolute(file));
  return { yaml: encodeSettings(toSettings(absolute)), command: commandText(absolute) };
}

/** The text of a pipeline that is to be saved as `file`, with its paths relative to that. */
export function pipelineText(draft: Draft, places: Places, file: string): string {
  const folder = realTarget(path.dirname(file));
  const relative = (name: string): string =>
    path.relative(folder, realTarget(places.absolute(name))).replaceAll(path.sep, '/') || '.';
  return encodeSettings(toSettings(mapPaths(draft, relative)));
}
