// A first night on each application: every true page, few requests, and no harm done.
// Junk is judged over all of them together, so that no rule is bent to one.
import { withApplication } from '../application.mjs';
import { options } from '../options.mjs';
import { eachApplication, nightsOf, tooMany, verdict } from '../score.mjs';
import { compare, meanJunk } from '../truth.mjs';

const lists = [];

function harm(app, crawl) {
  try {
    app.assertSound?.(crawl);
  } catch (error) {
    return error.message;
  }
}

async function check(app) {
  const crawl = await nightsOf(app)();
  const { urls, requests, figures } = crawl;
  const { missed, junk } = compare(urls, app);
  lists.push({ junk, listed: urls.length });
  const writes = requests.filter(({ method }) => !['GET', 'HEAD'].includes(method)).map(({ path }) => path);
  return verdict(
    `${app.pages.length - missed.length} of ${app.pages.length} true pages, ${junk.length} junk, ${figures}`,
    [
      tooMany('missed', missed),
      requests.length > app.mostRequests && `more than ${app.mostRequests} requests`,
      tooMany('requests that write', writes),
      harm(app, crawl),
    ],
  );
}

function checkJunk() {
  const mean = meanJunk(lists);
  return verdict(`${mean.toFixed(1)}%`, [!(mean <= options.junk) && `more than ${options.junk}%`]);
}

export const cases = { ...eachApplication((file) => withApplication(file, {}, check)), 'mean junk': checkJunk };
