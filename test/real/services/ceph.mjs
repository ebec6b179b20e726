// Ceph's S3 gateway on loopback: one monitor and one OSD in memory, without a manager or cephx. It runs until `release`.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../../bench/harness/execute.mjs';
import { launch, scratch } from '../../bench/harness/owned.mjs';
import { freePort, installed } from '../../bench/harness/servers.mjs';
import { until } from './site.mjs';

// Debian's packages may be installed, or unpacked into this folder with `dpkg -x`.
const ROOT = process.env.CEPH_ROOT ?? '/';
const KEY = 'crawlmap-check';

/** Gives the environment with which an S3 client reaches it. */
export async function ceph() {
  const program = (name) => installed(join(ROOT, 'usr/bin', name), 'ceph-mon ceph-osd radosgw');
  program('radosgw');
  const arch = readdirSync(join(ROOT, 'usr/lib')).find((name) => name.endsWith('-linux-gnu'));
  const lib = join(ROOT, 'usr/lib', arch);
  const [folder, monitor, gateway, fsid] = [scratch(), await freePort(), await freePort(), crypto.randomUUID()];
  const settings = {
    fsid,
    mon_host: `v2:127.0.0.1:${monitor}`,
    public_addr: '127.0.0.1',
    cluster_addr: '127.0.0.1',
    auth_cluster_required: 'none',
    auth_service_required: 'none',
    auth_client_required: 'none',
    ms_mon_client_mode: 'crc',
    run_dir: folder,
    crash_dir: folder,
    admin_socket: '""',
    log_file: `${folder}/$name.log`,
    mon_cluster_log_file: `${folder}/cluster.log`,
    keyring: `${folder}/keyring`,
    mon_data: `${folder}/mon`,
    mon_data_avail_crit: 0,
    osd_data: `${folder}/osd`,
    rgw_data: folder,
    osd_objectstore: 'memstore',
    osd_pool_default_size: 1,
    osd_pool_default_pg_num: 1,
    osd_pool_default_pgp_num: 1,
    osd_crush_chooseleaf_type: 0,
    osd_class_dir: `${lib}/rados-classes`,
    erasure_code_dir: `${lib}/ceph/erasure-code`,
    plugin_dir: `${lib}/ceph`,
    rgw_frontends: `beast endpoint=127.0.0.1:${gateway}`,
    rgw_thread_pool_size: 16,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}\n`);
  writeFileSync(join(folder, 'ceph.conf'), `[global]\n${lines.join('')}`);
  writeFileSync(join(folder, 'keyring'), '');
  const libraries = [lib, `${lib}/ceph`, join(ROOT, 'usr/lib'), join(ROOT, 'lib', arch)];
  const env = { ...process.env, CEPH_CONF: join(folder, 'ceph.conf'), LD_LIBRARY_PATH: libraries.join(':') };
  const run = (name, ...args) => execute([program(name), ...args], { env, limitSeconds: 120 });
  const start = (name, ...args) => launch(program(name), ['-f', ...args], { env, stdio: 'ignore' });

  const map = join(folder, 'monmap');
  await run('monmaptool', '--create', '--fsid', fsid, '--addv', 'a', `[${settings.mon_host}]`, map);
  await run('ceph-mon', '--mkfs', '-i', 'a', '--monmap', map);
  start('ceph-mon', '-i', 'a', '--public-addr', settings.mon_host);
  const uuid = crypto.randomUUID();
  const python = { ...env, PYTHONPATH: join(ROOT, 'usr/lib/python3/dist-packages') };
  await execute(['/usr/bin/python3', program('ceph'), 'osd', 'new', uuid], { env: python, limitSeconds: 120 });
  mkdirSync(settings.osd_data);
  await run('ceph-osd', '--mkfs', '-i', '0', '--osd-uuid', uuid);
  start('ceph-osd', '-i', '0');
  await run(
    'radosgw-admin',
    'user',
    'create',
    '--uid=check',
    '--display-name=check',
    `--access-key=${KEY}`,
    `--secret=${KEY}`,
  );
  start('radosgw');
  const endpoint = `http://127.0.0.1:${gateway}`;
  await until('the gateway answers', () => fetch(endpoint).then(Boolean, () => false));
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: KEY,
    AWS_SECRET_ACCESS_KEY: KEY,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  };
}
