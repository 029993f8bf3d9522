import type { Manifest } from '../folder/manifest.js';

export interface Converted extends Manifest {
  /** The folder, as an absolute path. */
  output: string;
}
