// The race of `first` on a second generator's site, which keeps the crawler from being tuned to one.
import { shop } from '../sites/shop.mjs';
import { raceOn } from './first.mjs';

export const serve = async ({ sized }) => ({ shop: await shop(sized(10_000)) });

export const run = async (options) => raceOn((await serve(options)).shop, 'Shop', options);
