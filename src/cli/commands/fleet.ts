import type { Command } from 'commander';
import { workerSchema } from '../../config/many.js';
import type { FleetSite, FleetStatus } from '../../fleet/status.js';
import { count } from '../../wording.js';
import { untilInterrupted } from '../exit.js';
import { addOptions, addOutputFlags, checkOptions, type OutputFlags } from '../options.js';
import { type RedisFlag, redisAddress, redisOption } from '../redis-option.js';
import { log } from '../site-results.js';
import { print, printJson } from '../terminal.js';

function siteLine({ url, state, worker, last, next }: FleetSite): string {
  const parts = [
    url,
    worker ? `running on ${worker}` : state,
    last && `${last.outcome} ${last.at}`,
    last?.outcome === 'published' && `${count(last.listed ?? 0)} listed`,
    next && `next ${next}`,
  ];
  return parts.filter(Boolean).join('  ') + (last?.message ? `\n  ${last.message}` : '');
}

function statusText({ workers, sites }: FleetStatus): string {
  const states = ['running', 'waiting', 'retrying', 'idle'].map(
    (state) => `${count(sites.filter((site) => site.state === state).length)} ${state}`,
  );
  return [
    `Workers: ${count(workers.length)}${workers.length > 0 ? ` (${workers.join(', ')})` : ''}`,
    `Sites: ${states.join(', ')}`,
    ...sites.map(siteLine),
  ].join('\n');
}

async function showFleet({ redis, json }: RedisFlag & OutputFlags): Promise<void> {
  const address = redisAddress(redis);
  const status = await (await import('../../fleet/status.js')).fleetStatus(address);
  if (json) printJson(status);
  else print(statusText(status));
}

/** Comes after the `status` command, to which it adds `--redis`. */
export function register(program: Command): void {
  const status = program.commands.find((command) => command.name() === 'status') as Command;
  status
    .addOption(redisOption('show the fleet of this Redis instead').conflicts('storage'))
    .on('option:redis', () => status.action(showFleet));

  const worker = program
    .command('worker')
    .description('take the site jobs that run or schedule queued with --redis')
    .addOption(redisOption('the Redis that holds the jobs'));
  addOutputFlags(addOptions(worker, workerSchema.shape)).action(
    async ({ json, quiet, redis, ...given }: OutputFlags & RedisFlag) => {
      const options = checkOptions(workerSchema, given);
      const hooks = { redis: redisAddress(redis), signal: untilInterrupted(), ...log({ json, quiet }) };
      await (await import('../../fleet/worker.js')).work(options, hooks);
      hooks.onNote('Stopped.');
    },
  );
}
