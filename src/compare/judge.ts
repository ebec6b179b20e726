import { Admission } from '../judge/admission.js';
import { tokensIn } from '../judge/sessions/tokens.js';
import { nearKeys } from '../output/report/advice.js';
import { publicUrl } from '../rules/scope.js';
import { isToken, nameOf, pairsOf } from '../rules/url.js';
import type { Missing } from './comparison.js';
import type { Known } from './known.js';
import type { Tallied } from './tally.js';

const SECRET_NAME =
  /token|secret|passw|pwd|auth(?!or)|signature|nonce|key(?!word)|e-?mail|confirm|verif|reset|activat/i;
const MAIL_ADDRESS = /\w(?:@|%40)\w/;
const SECRET = 'it may hold a secret, such as a token that works once';

/** Judges missing addresses by what storage knows, without asking the site. */
export class Judge {
  readonly admission: Admission;
  readonly #known: Known;

  constructor(known: Known) {
    this.#known = known;
    this.admission = new Admission(known.facts);
    // The links that showed these to be actions are not at hand, so their whole kind is taken for one.
    for (const { key } of known.leftOut('action')) if (!this.admission.refusal(key)) this.admission.shun(key);
  }

  /** Why an address must not be requested. */
  objection(key: string): string | undefined {
    const fate = this.#known.find(key);
    // A link that says nofollow is often one that does something.
    const isMarked = fate?.reason === 'action' || fate?.reason === 'nofollow';
    const refusal = isMarked ? [fate.reason, fate.detail] : this.admission.refusal(key);
    const isListed = fate?.reason === null;
    if (refusal) return isListed && refusal[0] === 'action' ? undefined : refusal.filter(Boolean).join(': ');
    return isListed || this.admission.mayProbe(key) ? undefined : 'action: the links like it are actions';
  }

  /** Visitors also open the links of their mail, which no page has and nobody has listed. */
  secrecy({ key, reason, witness }: Tallied): string | undefined {
    if (reason !== undefined || witness === 'list') return undefined;
    const hasSecret = pairsOf(key).some((pair) => SECRET_NAME.test(nameOf(pair)) || MAIL_ADDRESS.test(pair));
    return hasSecret || tokensIn(key).some(({ value }) => isToken(value)) ? SECRET : undefined;
  }

  describe(entry: Tallied): Missing {
    const { key, hits } = entry;
    const { facts, find } = this.#known;
    const reason = entry.reason ?? 'never seen';
    const fate = find(key);
    const isUnlinked = reason === 'never seen';
    const rule = isUnlinked
      ? (this.objection(key) ?? this.admission.unlisted(key)?.filter(Boolean).join(': ') ?? this.secrecy(entry))
      : undefined;
    const target = fate ? fate.target : nearKeys(key).find((near) => find(near)?.reason === null);
    return {
      url: publicUrl(facts.site, key),
      hits,
      reason,
      evidence: rule ?? fate?.detail ?? null,
      target: target ? publicUrl(facts.site, target) : null,
      seedable: isUnlinked && rule === undefined,
    };
  }
}
