// The million pages again, but every ten of them are a kind of URL of their own.
import { count } from '../table.mjs';
import * as million from './million.mjs';

export const serve = (options) => million.serve(options, 'scripts');

export const run = (options) => million.run(options, 'scripts', ` in ${count(options.sized(100_000))} kinds`);
