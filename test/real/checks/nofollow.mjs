// As shipped, gitweb marks every page nofollow, so only its front page may be listed.
import { fileURLToPath } from 'node:url';
import { assertSameUrls } from '../../bench/harness/published.mjs';
import { withApplication } from '../application.mjs';
import { night } from '../night.mjs';

const GITWEB = fileURLToPath(new URL('../apps/gitweb.mjs', import.meta.url));

const check = (app) =>
  night(app, (crawl) => {
    assertSameUrls(crawl.urls, [app.url]);
    app.assertSound(crawl);
  });

export const cases = { 'gitweb as shipped': () => withApplication(GITWEB, { asShipped: true }, check) };
