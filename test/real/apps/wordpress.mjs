// WordPress with Twenty Twenty-One, dated permalinks, threaded comments, and the widgets that its installer sets.
// True: the homepage, 45 posts, the later pages of the two that have some, and 4 pages.
// Spare, once each: categories, tags, authors, years, months and days, and the later pages of each list.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { APACHE, DAY, load, madeUp, mariadb, privatePhp, range, requestsFor, run, save } from '../common.mjs';

export const needs = [...APACHE, 'wordpress', 'wordpress-theme-twentytwentyone', 'php8.2-mysql', 'mariadb-server'];
export const mostRequests = requestsFor(81);

const SHIPPED = '/usr/share/wordpress';
const LIST = /^(\/(category|tag|author)\/[^/]+|\/\d{4}(\/\d\d){0,2})?\/(page\/\d+\/)?$/;

const INSTALL = `define('WP_INSTALLING', true);
  function wp_new_blog_notification() {}
  require 'wp-load.php';
  require 'wp-admin/includes/upgrade.php';
  wp_install('Kitchen Notes', 'admin', 'admin@example.com', true, '', 'Made-up-12345');
  update_option('permalink_structure', '/%year%/%monthnum%/%day%/%postname%/');
  delete_option('rewrite_rules');
  foreach ([1, 2, 3] as $sample) wp_delete_post($sample, true);
  set_theme_mod('nav_menu_locations', ['primary' => wp_create_nav_menu('Main')]);
  foreach (['ann', 'bob'] as $name) wp_insert_user(['user_login' => $name, 'user_pass' => 'x', 'role' => 'author']);`;

/** Saves posts, each with its comments, and prints their paths. One with an ID and no text only gets comments. */
const WRITE = `require 'wp-load.php';
  require 'wp-admin/includes/taxonomy.php';
  wp_set_current_user(1);
  foreach (json_decode(stream_get_contents(STDIN), true) as $post) {
    if (isset($post['category'])) $post['post_category'] = [wp_create_category($post['category'])];
    if (!isset($post['ID'])) $id = wp_insert_post($post + ['post_status' => 'publish']);
    else $id = isset($post['post_content']) ? wp_update_post($post) : $post['ID'];
    $item = ['menu-item-object-id' => $id, 'menu-item-object' => 'page',
      'menu-item-type' => 'post_type', 'menu-item-status' => 'publish'];
    if (get_post_type($id) === 'page') wp_update_nav_menu_item(wp_get_nav_menu_object('Main')->term_id, 0, $item);
    $last = 0;
    foreach ($post['comments'] ?? [] as $i => $comment) {
      $last = wp_insert_comment($comment + ['comment_post_ID' => $id, 'comment_parent' => $i % 2 ? $last : 0]);
    }
    echo $id, ' ', wp_make_link_relative(get_permalink($id)), "\\n";
  }`;

async function install(site) {
  const root = join(site.folder, 'www');
  const socket = await mariadb(site);
  // PHP resolves links, so the scripts that look for wp-config.php beside themselves are copies.
  run('mkdir', [root]);
  run('sh', ['-c', `cp ${SHIPPED}/*.php ${root}`]);
  for (const name of ['wp-admin', 'wp-includes', 'wp-content']) symlinkSync(join(SHIPPED, name), join(root, name));
  const constants = {
    DB_NAME: 'site',
    DB_USER: 'site',
    DB_PASSWORD: '',
    DB_HOST: `localhost:${socket}`,
    WP_HOME: site.origin,
    WP_SITEURL: site.origin,
    WP_DEFAULT_THEME: 'twentytwentyone',
    DISABLE_WP_CRON: true,
  };
  const defines = Object.entries(constants).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});\n`);
  const noCalls =
    "$wp_filter['pre_http_request'][10][] = ['function' => fn () => new WP_Error('off'), 'accepted_args' => 0];";
  save(
    join(root, 'wp-config.php'),
    `<?php ${defines.join('')}${noCalls}\n$table_prefix = 'wp_';\nrequire ABSPATH . 'wp-settings.php';`,
  );
  save(join(site.folder, 'first.php'), `<?php define('ABSPATH', '${root}/');`);
  const { php, serve } = privatePhp(site, `auto_prepend_file = ${site.folder}/first.php`);
  const script = (code, input) => php(['-r', `$_SERVER['HTTP_HOST'] = '127.0.0.1'; ${code}`], { cwd: root, input });
  script(INSTALL);
  const write = (posts) =>
    script(WRITE, JSON.stringify(posts))
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
  const rules = `${load('rewrite')}
    RewriteEngine on
    RewriteCond ${root}%{REQUEST_URI} !-f
    RewriteCond ${root}%{REQUEST_URI} !-d
    RewriteRule . /index.php [L]`;
  return { write, serve: () => serve(root, rules) };
}

export default async function wordpress(site) {
  const { pick, words } = madeUp(43);
  const { write, serve } = await install(site);
  const [categories, tags] = [range(5, () => words(2)), range(14, () => words(2))];
  const dateOf = (day) => new Date(Date.UTC(2022, 0, 5, 9) + day * DAY).toISOString().slice(0, 19).replace('T', ' ');
  const text = () => range(pick([1, 2, 5]), () => `<p>${words(pick([9, 45, 80]))}.</p>`).join('\n');
  const comment = () => ({ comment_author: words(1), comment_content: `${words(pick([3, 12, 40]))}.` });
  const post = () => ({
    post_title: words(pick([2, 4, 6])),
    post_content: text(),
    post_author: pick([1, 2, 3]),
    category: pick(categories),
    tags_input: range(pick([0, 2, 3]), () => pick(tags)),
  });
  const SPLIT = [7, 30];
  const saved = write([
    ...range(45, (i) => ({
      ...post(),
      ...(SPLIT.includes(i) && { post_content: range(2, text).join('<!--nextpage-->') }),
      post_date: dateOf(i * 11),
      comments: range(pick([0, 0, 1, 3, 7]), (n) => ({ ...comment(), comment_date: dateOf(i * 11 + n + 1) })),
    })),
    ...['About', 'Contact', 'Recipes', 'Links'].map((title) => ({
      post_type: 'page',
      post_title: title,
      post_content: text(),
      post_date: dateOf(0),
    })),
  ]);
  await serve();

  return {
    pages: ['/', ...saved.map(([, path]) => path), ...SPLIT.map((i) => `${saved[i][1]}2/`)],
    spare: (name) => LIST.test(name),
    nameOf: ({ pathname, search }) => (search ? undefined : pathname.replace(/page\/1\/$/, '')),
    edit() {
      const [a, b, c, added] = write([
        ...[3, 21].map((i) => ({ ID: saved[i][0], post_content: text() })),
        { ID: saved[12][0], comments: [{ ...comment(), comment_content: `${words(25)}.` }] },
        post(),
      ]).map(([, path]) => path);
      return { changed: [a, b, c], added: [added] };
    },
  };
}
