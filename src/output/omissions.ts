/** Counts what an extension leaves out, and gives one warning for each reason, with its first example. */
export class Omissions {
  readonly #found = new Map<string, { count: number; nouns: Nouns; reason: string; example: string }>();

  note(nouns: Nouns, reason: string, example: string, count = 1): void {
    const known = this.#found.get(nouns[0] + reason);
    if (known) known.count += count;
    else this.#found.set(nouns[0] + reason, { count, nouns, reason, example });
  }

  *warnings(): Generator<string> {
    for (const { count, nouns, reason, example } of this.#found.values()) {
      yield count === 1
        ? `1 ${nouns[0]} was left out (${reason}): ${example}`
        : `${count} ${nouns[1]} were left out (${reason}), such as ${example}`;
    }
  }
}

type Nouns = readonly [one: string, many: string];
