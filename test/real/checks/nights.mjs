// Two more nights on each application, a day apart: one without a change, and one after edits and a new page.
import { install, withApplication } from '../application.mjs';
import { newClock } from '../clock.mjs';
import { DAY } from '../common.mjs';
import { eachApplication, nightsOf, tooMany, verdict } from '../score.mjs';

// A homepage or a neighbour may fairly change with the new page.
const BYSTANDERS = 2;

const redated = (before, after) =>
  after.urls.filter((url) => before.dates.has(url) && before.dates.get(url) !== after.dates.get(url));

const lacking = (one, other) => other.urls.filter((url) => !one.dates.has(url));

function unchanged(first, second) {
  const [came, went, moved] = [lacking(first, second), lacking(second, first), redated(first, second)];
  const [requests, listed] = [second.requests.length, second.urls.length];
  return {
    figures: `${came.length} came, ${went.length} went, ${moved.length} redated, ${requests} requests for ${listed}`,
    faults: [
      tooMany('came on the unchanged night', came),
      tooMany('went on the unchanged night', went),
      tooMany('redated on the unchanged night', moved),
      requests > listed * 1.3 + 300 && 'more than 1.3 requests for each listed URL plus 300',
    ],
  };
}

function edited({ pages, nameOf }, { changed, added }, second, third) {
  const namesOf = (urls) => urls.map((url) => nameOf(new URL(url)));
  const [moved, listed] = [namesOf(redated(second, third)), namesOf(third.urls)];
  const missed = [
    ...changed.filter((name) => !moved.includes(name)),
    ...added.filter((name) => !listed.includes(name)),
  ];
  const others = pages.filter((name) => moved.includes(name) && !changed.includes(name));
  return {
    figures: `${missed.length} of ${changed.length + added.length} edits missed, ${others.length} others redated`,
    faults: [tooMany('edits missed', missed), tooMany('redated beside the edits', others, BYSTANDERS)],
  };
}

/** A server that shuts itself in a folder of its own cannot read the shared clock. */
async function lagsBehind({ url }, clock) {
  const { headers } = await fetch(url, { method: 'HEAD', redirect: 'manual' });
  return clock.now() - Date.parse(headers.get('date')) > DAY / 2;
}

async function check(app, clock) {
  const crawl = nightsOf(app, clock.env);
  const first = await crawl();
  await clock.advance(1);
  const second = await crawl();
  const parts = [unchanged(first, second)];
  if (app.edit) {
    await clock.advance(0.5);
    const edits = await app.edit();
    await clock.advance(0.5);
    parts.push(edited(app, edits, second, await crawl()));
  }
  const note = (await lagsBehind(app, clock)) ? "; only the crawler's clock moved" : '';
  return verdict(
    parts.map(({ figures }) => figures).join('; then ') + note,
    parts.flatMap(({ faults }) => faults),
  );
}

export const cases = eachApplication((file) => {
  install(['libfaketime']);
  const clock = newClock();
  return withApplication(file, { clock }, (app) => check(app, clock));
});
