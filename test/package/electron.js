// `electron.js BINARY ARG...` starts a packaged app under Node as Electron's main process would,
// as far as a run without a window goes. Node reads no archive, so app.asar must have been extracted.
import { readFileSync } from 'node:fs';
import * as modules from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const [binary = '', ...args] = process.argv.slice(2);
const root = path.join(path.dirname(binary), 'resources/app.asar');
const NO_WINDOW =
  'BrowserWindow, dialog, ipcMain, Menu, nativeTheme, protocol, screen, session, shell, utilityProcess';
const ELECTRON = `data:text/javascript,export let ${NO_WINDOW};
  export const app = { isPackaged: true, exit: (code) => process.exit(code) };`;

process.execPath = binary;
process.argv = [binary, ...args];
Object.assign(process.versions, { electron: '0.0.0' });
modules.register(
  `data:text/javascript,${encodeURIComponent(
    `export const resolve = (name, context, next) =>
      next(name === 'electron' ? ${JSON.stringify(ELECTRON)} : name, context);`,
  )}`,
);
const { main } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
await import(pathToFileURL(path.join(root, main)).href);
throw new Error('The main module has ended, and Electron would now need a display.');
