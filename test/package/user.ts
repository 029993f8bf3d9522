// Someone who has installed Hemline, with a home and a working folder of their own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'devalue';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Caller } from '../../app/session/channel.js';
import { folderOf } from '../support/files.js';

type Environment = Record<string, string | undefined>;

export class User {
  readonly folder = folderOf();
  readonly env: Environment;
  /** What they type for `hemline`. */
  command: string[] = [];

  constructor(env: Environment = {}) {
    // `npm test` and Vitest leave their settings, and the checkout's programs, in the environment.
    const inherited = Object.entries(process.env)
      .filter(
        ([name]) =>
          !/^(npm_(?!config_)|npm_config_\w*prefix$|HEMLINE_|NODE_(ENV|PATH)$|VITEST)/.test(name),
      )
      .map(([name, value]) => [
        name,
        /^path$/i.test(name)
          ? value!
              .split(path.delimiter)
              .filter((folder) => !folder.endsWith('.bin'))
              .join(path.delimiter)
          : value,
      ]);
    this.env = {
      ...Object.fromEntries(inherited),
      HEMLINE_HOME: path.join(this.folder, '.hemline'),
      XDG_CACHE_HOME: path.join(this.folder, '.cache'),
      ...env,
    };
  }

  /** Starts a program that is ended with the test. */
  start(command: string[], env: Environment = {}) {
    const child = this.#spawn(command, env);
    const exited = once(child, 'exit');
    const stop = async (): Promise<number | null> => {
      if (child.exitCode === null && process.platform === 'win32')
        spawnSync('taskkill', ['/t', '/f', '/pid', String(child.pid)]);
      else child.kill();
      return (await exited)[0];
    };
    onTestFinished(async () => {
      await stop();
    });
    return { child, stop };
  }

  async run(command: string[], env: Environment = {}, cwd?: string) {
    const child = this.#spawn(command, env, cwd);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  /** The standard output of a program that must succeed. */
  async output(command: string[], env: Environment = {}, cwd?: string): Promise<string> {
    const { status, stdout, stderr } = await this.run(command, env, cwd);
    if (status !== 0) throw new Error(`${command.join(' ')} gave ${status}\n${stdout}${stderr}`);
    return stdout;
  }

  hemline(args: string[], env: Environment = {}) {
    return this.run([...this.command, ...args], env);
  }

  async json(args: string[], env: Environment = {}) {
    return JSON.parse(await this.output([...this.command, ...args, '--json'], env));
  }

  /** Starts `hemline serve`, and connects as its page does. */
  async serve() {
    const { child, stop } = this.start([...this.command, 'serve', '--port', '0', '--no-open']);
    const errors = text(child.stderr);
    const [address] = await Promise.race([
      once(createInterface(child.stdout), 'line'),
      errors.then(() => []),
    ]);
    if (!address) throw new Error(`hemline serve did not start\n${await errors}`);
    const socket = new WebSocket(address.replace('http', 'ws'));
    await once(socket, 'open');
    const host = new Caller((message) => socket.send(stringify(message)));
    socket.on('message', (message: Buffer) => host.receive(parse(message.toString())));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => host.abandon('The server has gone.'));
    return { address: address as string, host, stop };
  }

  #spawn([program, ...args]: string[], env: Environment, cwd = this.folder) {
    return spawn(program, args, {
      cwd,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  }
}
