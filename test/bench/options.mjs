import { parseArgs } from 'node:util';
import { refuse, requireKnown } from './harness/usage.mjs';
import { scenarios } from './scenarios/index.mjs';

const options = {
  runs: { type: 'string', default: '3' },
  scale: { type: 'string', default: '1' },
  only: { type: 'string' },
  'no-peers': { type: 'boolean', default: false },
};

function parse(usage) {
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(`${error.message}\n${usage}`);
  }
}

export function readOptions(usage) {
  const { values, positionals: names } = parse(usage);
  requireKnown(names, scenarios);
  const [runs, scale] = [Number(values.runs), Number(values.scale)];
  if (!Number.isInteger(runs) || runs < 1) refuse('--runs takes a whole number from 1');
  if (!Number.isFinite(scale) || scale <= 0) refuse('--scale takes a number above 0');
  return {
    names,
    runs,
    scale,
    only: values.only,
    peers: !values['no-peers'],
    sized: (full) => Math.max(1, Math.round(full * scale)),
  };
}
