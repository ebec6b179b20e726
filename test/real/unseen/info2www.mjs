// info2www, a gateway that shows two Info manuals node by node, at addresses such as ?(manual)Node. The labels are model-labelled.
// True: the directory of manuals, and each of their 86 nodes. Spare: the gateway's own help page.
// A node answers to its name in any case, and to its file's name with or without the ending.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, apache, load, madeUp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'info2www'];
export const mostRequests = requestsFor(88);

const MANUALS = ['loom', 'kiln'];

const nameOfNode = (manual, node) => `(${manual})${node.toLowerCase()}`;

export default async function info2www(site) {
  const { pick, words } = madeUp(433);
  const [root, shelf] = ['www', 'info'].map((name) => join(site.folder, name));
  const paragraph = () => `${range(pick([1, 3, 6]), () => words(11)).join('\n')}.`;
  const node = (name, children = []) => ({ name, children, text: range(pick([1, 1, 2, 5]), paragraph).join('\n\n') });
  const chapter = () =>
    node(
      words(2),
      range(6, () => node(words(3))),
    );
  const tops = Object.fromEntries(MANUALS.map((manual) => [manual, node('Top', range(6, chapter))]));
  const all = (top) => [top, ...top.children.flatMap(all)];
  for (const [manual, top] of Object.entries(tops)) {
    const other = MANUALS.find((name) => name !== manual);
    for (const each of all(top).filter((_, i) => i % 4 === 2)) {
      each.text += `\n\n*Note ${pick(all(top)).name}::, and *note ${words(1)}: (${other})${pick(all(tops[other])).name}.`;
    }
  }

  function format(manual, { name, text, children }, { up, next, previous }) {
    const pointers = [next && `Next: ${next.name}`, previous && `Prev: ${previous.name}`, `Up: ${up}`].filter(Boolean);
    const menu = children.map((child) => `* ${child.name}::\n`).join('');
    const head = `\x1f\nFile: ${manual}.info,  Node: ${name},  ${pointers.join(',  ')}`;
    const own = `${head}\n\n${name}\n${'='.repeat(name.length)}\n\n${text}\n\n${menu && `* Menu:\n\n${menu}\n`}`;
    const around = (i) => ({ up: name, next: children[i + 1], previous: children[i - 1] });
    return own + children.map((child, i) => format(manual, child, around(i))).join('');
  }
  function build() {
    for (const manual of MANUALS)
      save(join(shelf, `${manual}.info`), `\n${format(manual, tops[manual], { up: '(dir)' })}`);
  }
  build();
  const entries = MANUALS.map((manual) => `* ${manual}: (${manual}).    ${words(5)}.\n`).join('');
  save(join(shelf, 'dir'), `\n\x1f\nFile: dir,\tNode: Top\n\n${words(20)}.\n\n* Menu:\n\n${entries}`);

  // Its settings stand in the script itself.
  const script = readFileSync('/usr/lib/cgi-bin/info2www', 'latin1')
    .replace(/^@INFOPATH =[^;]*;/m, `@INFOPATH = ("${shelf}");`)
    .replace(/^\$CACHE = .*/m, () => `$CACHE = "${site.folder}/cache";`);
  save(join(root, 'info.cgi'), Buffer.from(script, 'latin1'));
  run('chmod', ['+x', join(root, 'info.cgi')]);
  run('cp', ['-rL', '/var/lib/info2www', root]);
  await apache(site, root, `${load('cgi')}\nDirectoryIndex info.cgi\nAddHandler cgi-script .cgi\nOptions +ExecCGI`);

  return {
    pages: ['(dir)top', ...MANUALS.flatMap((manual) => all(tops[manual]).map(({ name }) => nameOfNode(manual, name)))],
    spare: (name) => name === '/info2www/info2www.html',
    nameOf({ pathname, search }) {
      if (!['/', '/info.cgi'].includes(pathname)) return pathname;
      const query = decodeURIComponent(search.slice(1).replaceAll('+', ' ')) || '(dir)';
      const [, manual, name] = /^\((\w+)(?:\.info)?\)(.*)$/.exec(query) ?? [];
      return manual && nameOfNode(manual.toLowerCase(), name || 'Top');
    },
    edit() {
      const [changed, parent, added] = [all(tops.loom)[10], tops.kiln.children[5], node(words(3))];
      changed.text += `\n\n${words(11)}.`;
      parent.text += `\n\n${words(11)}.`;
      parent.children.push(added);
      build();
      return {
        changed: [nameOfNode('loom', changed.name), nameOfNode('kiln', parent.name)],
        added: [nameOfNode('kiln', added.name)],
      };
    },
  };
}
