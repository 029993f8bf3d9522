// pandas saves a frame's unnamed index as a column. It numbers the rows, and is no feature.
import { quoted } from '../base/wording.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import type { Chunk } from './source.js';

const INDEX_NAME = /^__index_level_\d+__$/;

/** Leaves the index out, unless a setting names it. */
export function withoutIndex(chunk: Chunk, config: Config, job: Job): Chunk {
  const { edition, columns, dtype } = config;
  if (edition === 1 || columns) return chunk;
  const isIndex = ({ name }: { name: string }): boolean =>
    INDEX_NAME.test(name) && !dtype.has(name);
  return {
    ...chunk,
    async parse(options) {
      const parsed = await chunk.parse(options);
      for (const { name } of parsed.columns.filter(isIndex))
        job.notice(
          `${quoted(name)} is pandas' index, and was left out. Name it in --columns to keep it.`,
        );
      return { ...parsed, columns: parsed.columns.filter((column) => !isIndex(column)) };
    },
  };
}
