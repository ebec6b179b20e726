import { TRACKING } from '../../../rules/url.js';
import { matcher } from '../../kinds/pattern.js';
import { advise, exactPattern, nearKeys } from '../advice.js';
import { ago, NO_PAGES, readable, shellWord } from '../wording.js';
import { PLACE } from './place.js';
import { ROWS } from './rows.js';
import { SEARCH } from './search.js';
import { TICKS } from './ticks.js';
import { UNSEEN } from './unseen.js';

/** Says how long ago each time was, and shows what has come due. What is overdue is not green. */
export const AGES = `
const ago = ${ago};
for (const time of document.querySelectorAll('time[data-at]')) time.append(' (' + ago(Date.now() - time.dataset.at) + ')');
for (const notice of document.querySelectorAll('[data-due]')) {
  notice.hidden = Date.now() <= notice.dataset.due;
  if (!notice.hidden) document.querySelector('.outcome').classList.replace('good', 'plain');
}`;

/** The report's one script. It makes elements and sets their text, so nothing from a site becomes markup. */
export const SCRIPT = `${AGES}
const [advise, exactPattern, nearKeys, matcher] = [${advise}, ${exactPattern}, ${nearKeys}, ${matcher}];
const [readable, shellWord, TRACKING, NO_PAGES] = [${readable}, ${shellWord}, ${TRACKING}, ${JSON.stringify(NO_PAGES)}];
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const number = (value) => value.toLocaleString('en-US');
const plural = (value, noun) => number(value) + ' ' + noun + (value === 1 ? '' : 's');

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

async function unpack({ textContent }) {
  const text = atob(textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream('deflate-raw'))).json();
}

async function copy(button, code) {
  getSelection().selectAllChildren(code);
  await navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = 'Copied'), () => {});
  setTimeout(() => (button.textContent = 'Copy'), 1500);
}

if (byId('urls')) {
const [facts, ...blocks] = await Promise.all(all('.data').map(unpack));
const { site } = facts;
const command = (...words) => ['crawlmap', ...words, facts.flags].join(' ');
${ROWS}${UNSEEN}${SEARCH}${TICKS}${PLACE}
}
`;
