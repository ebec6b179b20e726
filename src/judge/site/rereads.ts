import type { Context } from '../context.js';
import { RESTING } from '../marks.js';
import type { Probe } from '../probe.js';
import { LIST } from '../thresholds.js';
import type { Survey } from './survey.js';

/** Asks once more for a page of each kind, since counters or rotating boxes may be all that sets its pages apart. */
export class Rereads {
  readonly #context: Pick<Context, 'pages' | 'model' | 'marks'>;
  readonly #probe: Probe;
  readonly #kinds = new Set<string>();
  #left: number = LIST.rereads.most;
  #inVain = 0;

  constructor(context: Pick<Context, 'pages' | 'model' | 'marks'>, probe: Probe) {
    this.#context = context;
    this.#probe = probe;
  }

  async ask(survey: Survey): Promise<void> {
    const { pages, model, marks } = this.#context;
    const kinds = [...survey.kinds.values()].filter(({ name }) => !this.#kinds.has(name));
    let hasChanged = false;
    for (const { name, sample } of kinds.sort((one, other) => other.sample.length - one.sample.length)) {
      if (this.#left <= 0 || (this.#inVain >= LIST.rereads.inVain && sample.length < LIST.sample.kind)) break;
      // A second page shows that a long text goes round, and was not replaced by an error.
      for (const id of sample.filter((own) => survey.suspects.has(own) && !marks.has(own, RESTING)).slice(0, 2)) {
        const { key, content, served } = pages.get(id) ?? {};
        this.#kinds.add(name);
        // A file has a date, and nothing in it changes by itself.
        if (!key || !content || served?.modifiedAt !== undefined) break;
        this.#left--;
        const { textHash = content.textHash } = (await model.reread(this.#probe, key, content)) ?? {};
        this.#inVain = textHash === content.textHash ? this.#inVain + 1 : 0;
        if (this.#inVain > 0) break;
        hasChanged = true;
      }
    }
    if (hasChanged) survey.forgetPages();
  }
}
