import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

// Importing this makes the waits of a second or more, as for a wall to lift, take a hundredth of their time.
const { setTimeout } = timers;
timers.setTimeout = (ms, ...rest) => setTimeout(ms >= 1000 ? ms / 100 : ms, ...rest);
syncBuiltinESMExports();
