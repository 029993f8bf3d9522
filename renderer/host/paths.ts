/** The last part of one of the host's paths, whichever system that runs on. */
export function baseName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}
