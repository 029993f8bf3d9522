// Electron's main process. The installed app's binary is also its command line.
import { app } from 'electron';
import { launchOf, pathsOf } from './launch.js';
import { startApp } from './start.js';
import { runCommand, runJob } from './windowless.js';

// Unpackaged, the package's own path comes first.
const launch = app.isPackaged
  ? await launchOf(process.argv.slice(1))
  : ({ kind: 'window', paths: pathsOf(process.argv).slice(2) } as const);

if (launch.kind === 'window') startApp(launch.paths);
else if (launch.kind === 'command') app.exit(await runCommand(launch.args));
else await runJob();
