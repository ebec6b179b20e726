// A site whose pages are made of a few parts, in layouts with and without classes.
import { each, nightly } from './nights.js';
import { list, nameOf } from './noises.js';
import { times, words } from './server.js';

export const pathsOf = (count) => times(count, (i) => `/${nameOf(`page ${i}`).replaceAll(' ', '-')}`).sort();
export const PAGES = pathsOf(16);
export const FOOT = 'Made by hand in the old mill, and sent out every week';

/** Each takes the parts of a page. Without classes, all of them stand in one place. */
export const LAYOUTS = {
  classes: (parts) =>
    `${parts.map((part, i) => `<div class=${'abcdefgh'[i]}>${part}</div>`).join('')}<p class=foot>${FOOT}`,
  tables: (parts) => `<table>${parts.map((part) => `<tr><td>${part}`).join('')}</table><center>${FOOT}</center>`,
};

/** A site whose pages have a text, a price and whatever `extra` gives. `state.own` holds what an editor has changed. */
export async function site(layout, extra, { pages = PAGES, ...options } = {}) {
  const state = { night: 0, hits: 0, own: {}, listed: [...pages], asked: {} };
  const wrap = (path, parts) => `<title>${nameOf(path)}</title>${LAYOUTS[layout](parts)}`;
  const serve = (path, i) => () => {
    const { text = words(path), price = `${20 + i}.50 EUR`, more = '' } = state.own[path] ?? {};
    state.hits++;
    const whole = wrap(path, [text, price, extra({ ...state, path, i }), more]);
    state.asked[path] = (state.asked[path] ?? 0) + 1;
    return state.reply?.(whole, path, state.asked[path]) ?? whole;
  };
  const run = await nightly({ '/': () => wrap('/', [list(state.listed)]), ...each(pages, serve) }, options);
  const moved = (more) => {
    Object.assign(state, { night: state.night + 1, asked: {} });
    return run.moved(more);
  };
  return { ...run, state, moved };
}

export const only = (count, make) => (page) => (page.i < count ? make(page) : '');
export const NAMES = ['Ann', 'Bob', 'Eve', 'Joe', 'Sue'];

/** Without classes it is harder, so only the rows of a table that turn on places run in both layouts. */
export const rowsFor = (layout, table) =>
  Object.entries(table).filter(
    ([name]) => layout === 'tables' || /items|advert|quotes|redesign|answer|paragraph|reading/.test(name),
  );
