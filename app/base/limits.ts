/** About how much of a file is read and parsed at once. It does not depend on the machine. */
export const CHUNK_BYTES = 2 ** 21;
/** Each row costs about a hundred bytes on its way to a shard, so a chunk of tiny rows ends sooner. */
export const CHUNK_ROWS = 2 ** 16;
/** The size limit of one row in a source file. */
export const MAX_ROW_BYTES = 2 ** 28;
/** The deepest nesting of lists. The addon has the same limit. */
export const MAX_RANK = 16;
