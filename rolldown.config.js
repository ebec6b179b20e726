// After tsc, packs the command into a few files. Loading its 300 modules one by one takes a fifth of a second, which
// is much of a small crawl. The library stays as tsc wrote it, but for the files that import what is built in.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';

// What every crawl loads, with what that needs. All else is loaded on demand from node_modules.
const PACKED = /^(?:@exodus\/bytes|commander|encoding-sniffer|entities|undici\/lib|zod)(?:\/|$)/;
// These would bring 31 packages, of which little is used. So they are built into the library too, and not installed.
const BUILT_IN = /^(?:cheerio|htmlparser2|p-queue)(?:\/|$)/;

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const isDependency = (id) =>
  Object.keys({ ...dependencies, ...peerDependencies }).some((name) => `${id}/`.startsWith(`${name}/`));

/** The packed packages' licences travel with their code. */
const licences = {
  name: 'licences',
  generateBundle(_, bundle) {
    const ids = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
    const folders = new Set(ids.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));
    const texts = [...folders].sort().map((folder) => {
      const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      const text = file ? readFileSync(`${folder}/${file}`, 'utf8') : `${license} licence. By ${author.name ?? author}`;
      return `${name} ${version}\n\n${text}`;
    });
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: texts.join('\n\n---\n\n') });
  },
};

const isOwn = (path) => /^dist\b/.test(relative('.', path));
const importsBuiltIn = (name) =>
  /^(?!cli.packed-).*\.js$/.test(name) &&
  [...readFileSync(`dist/${name}`, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].some(([, id]) =>
    BUILT_IN.test(id),
  );
// cheerio imports an HTTP client and a decoder for functions that crawlmap does not call.
const treeshake = {
  moduleSideEffects: (id) =>
    !/node_modules.(?:cheerio.node_modules.)?(?:undici.index|encoding-sniffer|iconv-lite|whatwg-)/.test(id),
};

const importers = readdirSync('dist', { recursive: true }).filter(importsBuiltIn);
const isImporter = (path) => importers.includes(relative('dist', path));

const library = {
  input: Object.fromEntries(importers.map((name) => [name.slice(0, -'.js'.length), `dist/${name}`])),
  platform: 'node',
  treeshake,
  external: (id, importer, isResolved) =>
    !isResolved &&
    importer !== undefined &&
    isOwn(importer) &&
    !BUILT_IN.test(id) &&
    !isImporter(resolve(dirname(importer), id)),
  output: { dir: 'dist', chunkFileNames: 'built-in/[name]-[hash].js' },
};

const command = {
  treeshake,
  input: { program: 'dist/cli/program.js', worker: 'dist/extract/worker.js' },
  platform: 'node',
  external: (id, importer) => isDependency(id) && !PACKED.test(id) && isOwn(importer),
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

// In this order, since the second overwrites files that the first reads. The first's licences cover both.
export default [command, library];
