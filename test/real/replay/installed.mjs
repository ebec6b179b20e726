// The application behind a recording. It is installed once, and its servers start again on that folder when needed.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch } from '../../bench/harness/owned.mjs';
import { freePort } from '../../bench/harness/servers.mjs';
import { install } from '../application.mjs';
import { start } from '../common.mjs';

const START_SECONDS = 30;

/** Throws if the port is taken, so that no request goes to another program. */
async function requireFree(port) {
  const probe = createServer().listen(port, '127.0.0.1');
  await once(probe, 'listening');
  await once(probe.close(), 'close');
}

async function installAnew({ default: serve, needs }, site) {
  install(needs);
  rmSync(site.folder, { recursive: true, force: true });
  mkdirSync(site.folder);
  await requireFree(site.port);
  const children = [];
  const note = ({ process }) => children.push(process);
  subscribe('child_process', note);
  const app = await serve(site);
  unsubscribe('child_process', note);
  return { app, commands: children.filter(({ exitCode }) => exitCode === null).map(({ spawnargs }) => spawnargs) };
}

async function restart(commands, port) {
  await requireFree(port);
  await Promise.all(commands.map(([command, ...args]) => start(command, args, { port, host: '127.0.0.1' })));
  // The web server may be up before its database.
  for (let tries = 0; tries < START_SECONDS * 5; tries++) {
    const reply = await fetch(`http://127.0.0.1:${port}/`, { redirect: 'manual' });
    await reply.arrayBuffer();
    if (reply.status < 500) return;
    await sleep(200);
  }
  throw new Error('the application did not start again');
}

/** `site` is what the `module` takes: a folder, a port, and the origin that the crawler sees. */
export async function openInstalled(module, site, recording) {
  let [app, running] = [];
  if (!recording.installation()) {
    const made = await installAnew(module, site);
    recording.saveInstallation({ pages: made.app.pages, commands: made.commands });
    [app, running] = [made.app, Promise.resolve()];
  }
  const { pages, commands } = recording.installation();
  const pathOf = ({ href }) => href.slice(site.origin.length);

  /** A module tells its truth only while it installs, so a second installation names the URLs that are new. */
  async function name(paths) {
    app ??= await module.default({ ...site, folder: scratch(), port: await freePort() });
    if (app.pages.toSorted().join() !== pages.toSorted().join()) {
      throw new Error(`each installation has other pages: delete the recording beside ${site.folder}`);
    }
    for (const path of paths) {
      const page = app.nameOf(new URL(site.origin + path));
      recording.saveName(path, page, Boolean(page && app.spare(page)));
    }
  }

  return {
    /** Starts the servers, unless they run, and gives their port. */
    async port() {
      running ??= restart(commands, site.port);
      await running;
      return site.port;
    },

    /** The module's truth, as far as it concerns `urls`. */
    async truthOf(urls) {
      const known = recording.names();
      const lacking = urls.map((url) => pathOf(new URL(url))).filter((path) => !known.has(path));
      if (lacking.length > 0) await name(new Set([...lacking, ...recording.unnamed()]));
      const names = recording.names();
      const spares = new Set([...names.values()].filter(({ spare }) => spare).map(({ name }) => name));
      return { pages, spare: (page) => spares.has(page), nameOf: (url) => names.get(pathOf(url)).name };
    },
  };
}
