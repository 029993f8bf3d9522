/** About how much of a file is read and parsed at once. It does not depend on the machine. */
export const CHUNK_BYTES = 2 ** 21;
/** The most that one row may take in its file. */
export const MAX_ROW_BYTES = 2 ** 28;
/** The most lists around a value, as in the addon. */
export const MAX_RANK = 16;
