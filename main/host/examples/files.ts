export interface ExampleFiles {
  /** By their paths in the folder of examples. */
  files: Record<string, string | Uint8Array>;
  /** The file or folder that the window opens. */
  opens: string;
}
