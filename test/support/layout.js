import { link, list } from './legacy.js';
import { words } from './server.js';

export const name = (seed) => words(`name ${seed}`).slice(0, 24).trim();
const MENU = ['Anfang', 'Verein', 'Termine', 'Kontakt', 'Hilfe'];
/** A page in the site's layout. */
export const laidOut = (title, body) =>
  `<title>${title}</title><div class=menu>${MENU.map((entry) => link('/', entry)).join(' ')}</div>
   <div class=main>${body}</div><div class=foot>Alle Rechte liegen beim Verein der Freunde</div>`;
export const post = (text) => `<div class=post>${text}</div>`;
export const index = (paths, label = name) => laidOut('Anfang', list(paths.map((path) => link(path, label(path)))));
