import type { Cause, Served } from '../model.js';
import { isoTime } from './crawls.js';
import type { Explanation } from './explanation.js';

const REASONS: Record<Cause, string> = {
  request: 'it differs between two requests',
  partly: 'a part of it differs between two requests',
  rotation: 'it is one of several that go round from page to page',
  presence: 'it says who is on the site',
  'many pages': 'that number has moved on many pages, as a counter does',
  template: 'most pages of its kind had the same change',
  'most pages': 'that part changed on most pages of its kind at once',
  age: 'it is worded as an age',
  clock: 'it shows the time of the request',
  counter: 'it is worded as a counter',
  navigation: 'it is navigation',
  'made afresh': "only the document's dates and ids are others",
  'cut short': 'one of the two replies was cut short',
  unanswered: 'the site refused a second request, so the next run decides',
  deployment: "the page's modified date changed alone, as it did on most pages",
  upgrade: 'the earlier release stored too little to tell',
};

/** The changes that did not move a page's date, in words. */
export const explainSetAside = ({ setAside }: Served): Explanation['setAside'] =>
  setAside
    ? {
        at: isoTime(setAside.at),
        changes: setAside.changes.map(({ text, cause }) => ({ text, cause, reason: REASONS[cause] })),
      }
    : null;
