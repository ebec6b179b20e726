// After tsc, packs the command into a few files. Loading its 300 modules one by one takes a fifth of a second, which
// is much of a small crawl. The library stays as tsc wrote it.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';

// What every crawl loads, with what that needs. All else is loaded on demand from node_modules.
const PACKED = /^(?:@exodus\/bytes|commander|encoding-sniffer|entities|htmlparser2|p-queue|undici\/lib|zod)(?:\/|$)/;

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const isDependency = (id) => Object.keys(dependencies).some((name) => `${id}/`.startsWith(`${name}/`));

/** The packed packages' licences travel with their code. */
const licences = {
  name: 'licences',
  generateBundle(_, bundle) {
    const ids = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
    const folders = new Set(ids.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));
    const texts = [...folders].sort().map((folder) => {
      const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`;
    });
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: texts.join('\n\n---\n\n') });
  },
};

export default {
  input: { program: 'dist/cli/program.js', worker: 'dist/extract/worker.js' },
  platform: 'node',
  external: (id, importer) => isDependency(id) && !PACKED.test(id) && !importer?.includes('node_modules'),
  // npm makes the command executable only when it links it, and a rebuild replaces the file.
  plugins: [licences, { name: 'executable', writeBundle: () => chmodSync('dist/cli/bin.js', 0o755) }],
  // Only a script, not a module, can be given V8's code cache. src/cli/packed.ts loads these.
  output: {
    dir: 'dist/cli',
    format: 'cjs',
    strict: true,
    dynamicImportInCjs: false,
    entryFileNames: 'packed-[name].cjs',
    chunkFileNames: 'packed-[name]-[hash].cjs',
  },
};
