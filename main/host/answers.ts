// How a host answers each call of one page.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Draft } from '../../app/config/draft.js';
import { mapValues } from '../../app/config/forms.js';
import { readManifest } from '../../app/folder/read-manifest.js';
import type { Answers, CallName } from '../../app/session/api.js';
import { packageInfo } from '../../app/system/installation.js';
import { explained } from '../../app/system/os-errors.js';
import { Jobs } from '../jobs/jobs.js';
import { browse, checkPaths } from './browse.js';
import { Conversions } from './conversions.js';
import { describeDraft, openPaths, pipelineText } from './drafts.js';
import { writeExample } from './examples.js';
import { forwardedCalls } from './forwarded-calls.js';
import { isInside, Places } from './places.js';
import type { Platform } from './platform.js';

/** What all the pages of a host have in common. */
export interface Shared {
  platform: Platform;
  /** Tells this run of the host from the others. */
  run: string;
  examples: string;
  places: Places;
  conversions: Conversions;
}

export function sharedBy(platform: Platform): Shared {
  const { folder, uploads, memory, desktop } = platform;
  const examples = path.join(memory.folder, 'examples');
  const places = new Places(folder, uploads ? [examples, uploads] : [examples]);
  const conversions = new Conversions(places, desktop?.showProgress);
  return { platform, run: randomUUID(), examples, places, conversions };
}

export function answersFor(shared: Shared, jobs: Jobs): Answers<CallName> {
  const { platform, run, examples, places, conversions } = shared;
  const { memory, desktop, spawn, uploads } = platform;
  const short = (paths: string[]): string[] => paths.map((file) => places.short(file));
  const absolute = (paths: string[]): string[] => paths.map((file) => places.absolute(file));
  const useDeviceOf = ({ device }: Draft): void => {
    if (conversions.pending(jobs).length === 0) jobs.useDevice(device);
  };
  return {
    start: () => ({
      version: packageInfo.version,
      run,
      folder: places.folder,
      paths: short(platform.firstPaths()),
      recent: memory.recent.map(short),
      work: memory.workIn(places.folder),
      conversions: conversions.running,
    }),
    keep: ({ work }) => memory.keepWork(places.folder, work),
    open: (input) =>
      explained(async () => {
        if ('example' in input)
          return openPaths([await writeExample(input.example, examples)], places);
        const paths = absolute(input.paths);
        await checkPaths(paths);
        return openPaths(paths, places, memory.heldOutOf(paths));
      }),
    locate: ({ paths }) =>
      explained(async () => {
        await checkPaths(absolute(paths));
        return short(paths);
      }),
    uploaded: ({ paths }) =>
      paths.filter((file) => uploads !== undefined && isInside(places.absolute(file), uploads)),
    remember({ paths, heldOut, replaces }) {
      if (absolute(paths).every((file) => isInside(file, examples))) return;
      const own = {
        heldOut: mapValues(heldOut, absolute),
        replaces: replaces && absolute(replaces),
      };
      memory.addRecent(absolute(paths), own);
    },
    result: ({ folder }) =>
      explained(async () => {
        const output = places.absolute(folder);
        return { output, ...(await readManifest(output)) };
      }),
    browse: ({ folder }) => explained(() => browse(places.absolute(folder))),
    describe: ({ draft }) => describeDraft(draft, places),
    pick: async ({ what }) => short((await desktop?.pick(what)) ?? []),
    save: ({ draft }) =>
      explained(async () => {
        const beside = path.dirname(places.absolute(draft.output ?? 'out'));
        const file = await desktop?.askWhereToSave(path.join(beside, 'pipeline.yaml'));
        if (file === undefined) return undefined;
        await writeFile(file, pipelineText(draft, places, file));
        memory.addRecent([file]);
        return file;
      }),
    saveText: ({ name, text }) =>
      explained(async () => {
        const file = await desktop?.askWhereToSave(places.absolute(path.basename(name)));
        if (file !== undefined) await writeFile(file, text);
        return file;
      }),
    reveal: (input) => desktop?.reveal(places.absolute(input.path)),

    ...forwardedCalls(jobs),
    carry: (input, options) => jobs.call('carry', input, options),
    skipped: (input, options) => jobs.call('skipped', input, options),
    read(input, options) {
      if (input.draft.transform.size > 0) useDeviceOf(input.draft);
      return jobs.call('read', input, options);
    },
    convert({ id = randomUUID(), ...input }, options) {
      useDeviceOf(input.draft);
      conversions.start(id, input, jobs);
      return conversions.watch(id, options);
    },
    rejoin: ({ id }, options) => conversions.watch(id, options),
    cancel: ({ id }) => conversions.cancel(id),
    // In a process of its own, since it loads TensorFlow and so fixes the device.
    async doctor(input, options) {
      const own = new Jobs(spawn);
      return own.call('doctor', input, options).finally(() => own.end());
    },
  };
}
