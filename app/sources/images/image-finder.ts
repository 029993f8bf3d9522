// Finds the image that an annotation names. Tools write a bare name, a path from some other folder,
// or a path on the machine where the boxes were drawn.
import { statSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { counted, listed } from '../../base/wording.js';
import { IMAGE_NAME } from '../../media/image-format.js';
import type { Job } from '../../system/job.js';
import { splitsIn } from '../files/split-names.js';

const ANNOTATION_FOLDER = /annot|^(labels?|xmls?|jsons?)$/i;
const IMAGE_FOLDER = /^(jpeg)?images$/i;
/** How many folders down an image is looked for. */
const DEPTH = 4;

/** The annotation's folder or, if that or the one above is named for annotations, the folder of both. */
export function rootOf(annotation: string): string {
  const folder = path.dirname(path.resolve(annotation));
  const named = [folder, path.dirname(folder)].find((own) =>
    ANNOTATION_FOLDER.test(path.basename(own)),
  );
  return named ? path.dirname(named) : folder;
}

function keyOf(file: string): string {
  return path.basename(file).replace(IMAGE_NAME, '').normalize().toLowerCase();
}

function sharedCount(a: readonly string[], b: readonly string[]): number {
  const differing = a.findIndex((part, at) => part !== b[at]);
  return differing < 0 ? a.length : differing;
}

/** Keeps the candidates that score best. */
function best(files: readonly string[], score: (file: string) => number): string[] {
  const scores = files.map(score);
  return files.filter((_, at) => scores[at] === Math.max(...scores));
}

export class ImageFinder {
  /** For each root, its images by their names without extensions. */
  readonly #roots = new Map<string, Map<string, string[]>>();
  readonly #used = new Set<string>();

  /** The images that fit `name` best. There are several only where nothing tells them apart. */
  find(annotation: string, name: string): string[] {
    const given = name.replaceAll('\\', '/');
    const found = this.#direct(annotation, given) ?? this.#search(annotation, given);
    for (const file of found) this.#used.add(file);
    return found;
  }

  /** Tells of the images that no annotation named, in the folders of those that some did. */
  noticeUnused(job: Job): void {
    const folders = new Set([...this.#used].map((file) => path.dirname(file)));
    const unused = [...folders]
      .flatMap((folder) => globSync('*', { cwd: folder }).map((name) => path.join(folder, name)))
      .filter((file) => IMAGE_NAME.test(file) && !this.#used.has(file))
      .toSorted();
    if (unused.length > 0)
      job.notice(
        `Left out ${counted(unused.length, 'image')} that no annotation names: ${listed(unused, 3)}. To have one as an example without boxes, give it an annotation with none.`,
      );
  }

  #direct(annotation: string, given: string): string[] | undefined {
    const file = path.resolve(path.dirname(annotation), given);
    const isThere =
      IMAGE_NAME.test(file) && !file.includes('\0') && statSync(file, { throwIfNoEntry: false });
    return isThere ? [file] : undefined;
  }

  #search(annotation: string, given: string): string[] {
    const root = rootOf(annotation);
    const partsOf = (file: string): string[] => path.relative(root, file).split(path.sep);
    const ownParts = partsOf(path.resolve(annotation));
    const ownSplits = splitsIn(ownParts.join(' '));
    const splitsOf = (file: string): string[] => [
      ...splitsIn(partsOf(file).slice(0, -1).join(' ')),
    ];
    // The masks of a segmentation have the names of their images.
    const named = (this.#imagesBelow(root).get(keyOf(given)) ?? []).filter(
      (file) =>
        !partsOf(file)
          .slice(0, -1)
          .some((part) => /^(segmentation(class|object)|masks?$)/i.test(part)),
    );
    const scores = [
      (file: string) => sharedCount(partsOf(file).toReversed(), given.split('/').toReversed()),
      (file: string) => Number(splitsOf(file).some((split) => ownSplits.has(split))),
      (file: string) => partsOf(file).filter((part) => ownParts.includes(part)).length,
      // Tools also save copies with the boxes drawn on them, in folders of other names.
      (file: string) => Number(IMAGE_FOLDER.test(path.basename(path.dirname(file)))),
    ];
    return scores.reduce(best, named);
  }

  #imagesBelow(root: string): Map<string, string[]> {
    if (!this.#roots.has(root)) {
      const images = new Map<string, string[]>();
      const files = globSync('**', { cwd: root, deep: DEPTH, ignore: ['**/__MACOSX'] });
      for (const file of files.filter((own) => IMAGE_NAME.test(own)).toSorted())
        images.set(keyOf(file), [...(images.get(keyOf(file)) ?? []), path.join(root, file)]);
      this.#roots.set(root, images);
    }
    return this.#roots.get(root)!;
  }
}
