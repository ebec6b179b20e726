// A first night on each application: every true page, hardly any junk, few requests, and no harm done.
import { withApplication } from '../application.mjs';
import { eachApplication, nightsOf, tooMany, verdict } from '../score.mjs';
import { compare } from '../truth.mjs';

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
  const writes = requests.filter(({ method }) => !['GET', 'HEAD'].includes(method)).map(({ path }) => path);
  return verdict(
    `${app.pages.length - missed.length} of ${app.pages.length} true pages, ${junk.length} junk, ${figures}`,
    [
      tooMany('missed', missed),
      tooMany('junk', junk, app.mostJunk ?? Math.max(3, urls.length * 0.03)),
      requests.length > app.mostRequests && `more than ${app.mostRequests} requests`,
      tooMany('requests that write', writes),
      harm(app, crawl),
    ],
  );
}

export const cases = eachApplication((file) => withApplication(file, {}, check));
