// Electron's main process. The installed app's binary is also its command line.
import { app } from 'electron';
import { launchOf, pathsOf } from './launch.js';
import { startApp } from './start.js';
import { runCommand, runJob } from './windowless.js';

// When the app is not packaged, argv starts with Electron's binary and the package's path.
const launch = app.isPackaged
  ? await launchOf(process.argv.slice(1))
  : ({ kind: 'window', paths: pathsOf(process.argv).slice(2) } as const);

if (launch.kind === 'window') startApp(launch.paths);
else if (launch.kind === 'command') app.exit(await runCommand(launch.args));
else await runJob();
