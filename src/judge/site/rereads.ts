import type { Known } from '../context.js';
import type { Probe } from '../probe.js';
import { LIST } from '../thresholds.js';
import type { Survey } from './survey.js';

/** Asks once more for a page of each kind, since counters or rotating boxes may be all that sets its pages apart. */
export function rereader({ pages, model, marks }: Known, probe: Probe): (survey: Survey) => Promise<void> {
  const seen = new Set<string>();
  let [asked, inVain] = [0, 0];
  return async (survey) => {
    const kinds = [...survey.kinds.values()].filter(({ name }) => !seen.has(name));
    for (const { name, sample } of kinds.sort((one, other) => other.sample.length - one.sample.length)) {
      if (asked >= LIST.rereads.most || (inVain >= LIST.rereads.inVain && sample.length < LIST.sample.kind)) break;
      // A second page shows that a long text goes round, and was not replaced by an error.
      for (const id of sample.filter((own) => survey.suspects.has(own) && !marks.resting.has(own)).slice(0, 2)) {
        const { key, content, served } = pages.get(id) ?? {};
        seen.add(name);
        // A file has a date, and nothing in it changes by itself.
        if (!key || !content || served?.modifiedAt !== undefined) break;
        asked++;
        const { textHash } = (await model.reread(probe, key, content)) ?? content;
        inVain = textHash === content.textHash ? inVain + 1 : 0;
        if (inVain > 0) break;
      }
    }
  };
}
