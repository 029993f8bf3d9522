// What Electron does for a window's host: dialogs, the taskbar, and jobs in a utility process.
import path from 'node:path';
import { app, dialog, shell, utilityProcess, type BrowserWindow } from 'electron';
import type { Reply } from '../../app/session/api.js';
import type { Memory } from '../host/memory.js';
import type { Platform } from '../host/platform.js';
import { jobEnvironment } from '../jobs/environment.js';
import { JOB_SCRIPT } from '../jobs/jobs.js';

export function desktopPlatform(
  window: BrowserWindow,
  memory: Memory,
  firstPaths: () => string[],
): Platform {
  const folder = app.getPath('home');
  return {
    folder,
    memory,
    firstPaths,
    spawn(events) {
      const child = utilityProcess.fork(JOB_SCRIPT, [], {
        cwd: folder,
        env: jobEnvironment(),
        serviceName: 'Hemline job',
      });
      child.on('message', (reply: Reply) => events.onReply(reply));
      // A fatal error of V8 comes before `exit`. With no listener it would be thrown in this process.
      let fatalError: string | undefined;
      child.on('error', (_, location) => (fatalError = `a fatal error in ${location}`));
      child.on('exit', (code) => events.onExit(fatalError ?? `exit code ${code}`));
      return {
        // oxlint-disable-next-line unicorn/require-post-message-target-origin
        send: (message) => child.postMessage(message),
        // `child.kill()` sends SIGTERM, which the job process treats as a request to clean up.
        kill: () => child.pid !== undefined && process.kill(child.pid, 'SIGKILL'),
      };
    },
    desktop: {
      async pick(what) {
        const { filePaths } = await dialog.showOpenDialog(window, {
          // Without this, every dialog opens in Downloads.
          defaultPath: memory.lastFolder ?? folder,
          properties:
            what === 'files'
              ? ['openFile', 'multiSelections']
              : ['openDirectory', 'createDirectory'],
        });
        if (filePaths[0]) memory.lastFolder = path.dirname(filePaths[0]);
        return filePaths;
      },
      async askWhereToSave(defaultPath) {
        const { canceled, filePath } = await dialog.showSaveDialog(window, {
          defaultPath,
          filters: defaultPath.endsWith('.yaml')
            ? [{ name: 'Pipeline', extensions: ['yaml', 'yml'] }]
            : [],
          properties: ['showOverwriteConfirmation'],
        });
        return canceled ? undefined : filePath;
      },
      reveal: (file) => shell.showItemInFolder(file),
      showProgress(progress) {
        if (!window.isDestroyed())
          window.setProgressBar(progress ? progress.done / progress.total : -1);
      },
    },
  };
}
