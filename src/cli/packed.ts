import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import v8 from 'node:v8';
import { Script } from 'node:vm';

/**
 * Loads the files that the build packs the command into, with V8's code cache: a fifth of a small crawl is compiling.
 * Node 20 has no cache of its own. It is kept beside the code, so that only who can change the code can change it.
 */

// An import would load all that these two offer on demand, which takes 10 ms.
const { createHash } = process.getBuiltinModule('node:crypto');
const fs = process.getBuiltinModule('node:fs');

const FOLDER = fileURLToPath(new URL('.', import.meta.url));
/** The tag stands for V8's version, its flags and the processor's features. */
const TAG = v8.cachedDataVersionTag();
const CACHE = join(FOLDER, `${TAG}.cache`);
const DIGEST_BYTES = 20;

const digestOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest();

/** Compiled code by the digest of its source. V8 itself would run code that is damaged, or is of another source. */
function readCache(): Map<string, Buffer> {
  try {
    const bytes = fs.readFileSync(CACHE);
    const data = bytes.subarray(DIGEST_BYTES);
    return digestOf(data).equals(bytes.subarray(0, DIGEST_BYTES)) ? v8.deserialize(data) : new Map();
  } catch {
    return new Map();
  }
}

const cache = readCache();
const loaded = new Map<string, { exports: unknown; digest: string; script: Script }>();
const requireOther = createRequire(import.meta.url);

export function loadPacked(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = join(FOLDER, name);
  const source = fs.readFileSync(filename);
  const digest = digestOf(source).toString('hex');
  const code = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const script = new Script(code, { filename, cachedData: cache.get(digest) });
  const module = { exports: {}, digest, script };
  loaded.set(name, module);
  const require = (id: string): unknown => (id.startsWith('./') ? loadPacked(id.slice(2)) : requireOther(id));
  script.runInThisContext()(module.exports, require, module, filename, FOLDER);
  return module.exports;
}

/** Keeps what this run has compiled, if it loaded a file that the cache lacks, its flags are as they were and the folder can be written. */
export function saveCache(): void {
  if (v8.cachedDataVersionTag() !== TAG || [...loaded.values()].every(({ digest }) => cache.has(digest))) return;
  const draft = `${CACHE}.${process.pid}.cache`;
  try {
    fs.writeFileSync(draft, '', { flag: 'wx', mode: 0o644 });
  } catch {
    return;
  }
  try {
    for (const { digest, script } of loaded.values()) cache.set(digest, script.createCachedData());
    const data = v8.serialize(cache);
    fs.writeFileSync(draft, Buffer.concat([digestOf(data), data]));
    fs.renameSync(draft, CACHE);
  } catch {
    fs.rmSync(draft, { force: true });
  }
}
