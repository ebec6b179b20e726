// Debian's gitweb as a CGI script of Apache, over one made-up repository.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execute } from '../../bench/harness/execute.mjs';
import { scratch } from '../../bench/harness/owned.mjs';
import { apache, installed } from '../../bench/harness/servers.mjs';
import { dice, times, words } from '../../bench/sites/text.mjs';

const COMMITS = 10;
const FILES = ['README', ...['src', 'src/net', 'doc'].flatMap((folder) => times(2, (i) => `${folder}/part${i}.txt`))];
const NOFOLLOW = '<meta name="robots" content="index, nofollow"/>';

/** Fills `repository`, and returns its commits, tags and files. */
async function history(repository) {
  const work = scratch();
  const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Ada Example', '-c', 'user.email=ada@example.com'];
  const git = async (...args) => (await execute(['git', ...identity, ...args], { cwd: work, env })).stdout.trim();
  const lines = async (...args) => (await git(...args)).split('\n');

  await git('init', '--initial-branch=main');
  for (let n = 1; n <= COMMITS; n++) {
    const roll = dice(n);
    env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = new Date(Date.UTC(2024, 0, n)).toISOString();
    // Every fifth commit is the tip of a branch of its own.
    if (n % 5 === 0) await git('switch', '--create', `topic-${n / 5}`);
    const file = join(work, FILES[n % FILES.length]);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, times(5, () => `${words(roll, 9)}\n`).join(''), { flag: 'a' });
    await git('add', '.');
    await git('commit', '--message', words(roll, 5), '--message', words(roll, 20));
    if (n % 4 === 0) await git('tag', '--message', words(roll, 6), `v${n / 4}.0`);
    await git('switch', 'main');
  }
  await git('clone', '--bare', '.', repository);
  return {
    commits: await lines('rev-list', '--all'),
    tags: await lines('for-each-ref', '--format=%(objectname)', 'refs/tags'),
    files: await lines('ls-files'),
  };
}

/** gitweb marks every page nofollow. With `followable`, a copy without that tag opens the whole of its maze. */
export async function gitweb({ followable }) {
  const shipped = installed('/usr/share/gitweb', 'gitweb');
  const [root, projects, settings] = times(3, scratch);
  const content = await history(join(projects, 'sample.git'));

  const script = readFileSync(join(shipped, 'gitweb.cgi'), 'utf8');
  if (!script.includes(NOFOLLOW)) throw new Error('This gitweb no longer marks its pages nofollow');
  writeFileSync(join(root, 'index.cgi'), followable ? script.replace(NOFOLLOW, '') : script, { mode: 0o755 });
  const config = join(settings, 'gitweb.conf');
  writeFileSync(config, `$projectroot = '${projects}';\n$maxload = undef;\n`);

  const server = await apache(root, {
    modules: ['alias', 'cgi', 'env'],
    directives: `
      Alias /static "${shipped}/static"
      DirectoryIndex index.cgi
      AddHandler cgi-script .cgi
      Options +ExecCGI
      SetEnv GITWEB_CONFIG "${config}"`,
  });
  return { ...server, ...content, projects };
}
