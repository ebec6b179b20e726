// A preload (node --import) that makes the process meet a fault at one of its changes to the disk.
//   FAULT=kill  dies before it;  FAULT=full  fails it, and each later write, with ENOSPC
//   FAULT_AT    the number of the change, from 1;  FAULT_IN  counts only the paths that match this
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { FAULT, FAULT_AT, FAULT_IN } = process.env;
const WRITES = ['writeFileSync', 'copyFileSync'];
let changes = 0;

for (const name of FAULT === 'full' ? WRITES : [...WRITES, 'renameSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    const path = String(args[name === 'copyFileSync' ? 1 : 0]);
    if (!new RegExp(FAULT_IN).test(path) || ++changes < Number(FAULT_AT)) return real(...args);
    if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC', path });
  };
}
syncBuiltinESMExports();
