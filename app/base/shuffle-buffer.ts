// The sizes of the loader's shuffle, by which `convert` can tell whether that will be enough.

/** The memory of all the buckets' buffers together. */
export const SHUFFLE_BYTES = 256 * 2 ** 20;
/** What a record takes in the buffer, beside its own bytes. */
export const RECORD_OVERHEAD_BYTES = 256;
/** How many of a bucket's shards take turns to fill its buffer. */
export const MOST_OPEN_SHARDS = 32;
