// The built renderer, as both hosts serve it.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../app/system/installation.js';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  'img-src data:',
  'font-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export interface PageFile {
  body: string;
  headers: Record<string, string>;
}

/** The page's files by URL path. Only these are served, so no requested path reaches the disk. */
export function readPageFiles(): Map<string, PageFile> {
  const folder = installedPath('dist/renderer');
  return new Map(
    readdirSync(folder).map((name) => [
      name === 'index.html' ? '/' : `/${name}`,
      {
        body: readFileSync(path.join(folder, name), 'utf8'),
        headers: {
          'content-type': TYPES[path.extname(name)]!,
          'content-security-policy': POLICY,
          'referrer-policy': 'no-referrer',
          'x-content-type-options': 'nosniff',
          'cache-control': 'no-store',
        },
      },
    ]),
  );
}
