// A scenario is the file of its name in this folder. It exports `run({ runs, peers, sized })`, which returns rows for
// the table, and for serve.mjs `serve({ sized })`, which starts its sites and returns them by name.
// `sized(n)` is n times `--scale`.
export const scenarios = {
  first: { byDefault: true },
  shop: { byDefault: true },
  manuals: { byDefault: true },
  'second-night': { byDefault: true },
  latency: { byDefault: true },
  write: { byDefault: true },
  version: { byDefault: true },
  million: { byDefault: false },
  'many-kinds': { byDefault: false },
  application: { byDefault: false },
  untuned: { byDefault: false },
  render: { byDefault: false },
  fleet: { byDefault: false },
};

export const load = (name) => import(`./${name}.mjs`);
