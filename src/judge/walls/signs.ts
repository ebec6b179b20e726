import type { Content, Visit } from '../../model.js';

/** What a visit shows of itself, to tell whether two visits met the same thing. */
export interface Sign {
  /** A failure or a redirect in a few words, such as "403"; undefined for a reply of 200 that shows something. */
  fault: string | undefined;
  /** It came with a Retry-After that is not waited for. */
  isPutOff?: boolean;
  /** These two are an HTML page's. */
  shapeHash?: number;
  title?: string;
}

/** `path` is without its query, which often holds the way back. */
export const redirectSign = (path: string): Sign => ({ fault: `a redirect to ${path}` });

export const pageSign = ({ kind, shapeHash, title }: Pick<Content, 'kind' | 'shapeHash' | 'title'>): Sign =>
  kind === 'page' ? { fault: undefined, shapeHash, title: title ?? '' } : { fault: undefined };

export function signOf({ outcome, status, reason, content }: Visit, targetPath = ''): Sign {
  if (outcome === 'redirect') return redirectSign(targetPath);
  return outcome === 'ok' && content ? pageSign(content) : { fault: reason ?? String(status) };
}

/** The same failure, or the same text. The same title will do, since a challenge may quote the address or a token. */
export function areAlike(one: Sign, other: Sign): boolean {
  if (one.fault !== undefined || other.fault !== undefined) return one.fault === other.fault;
  return one.shapeHash !== undefined && (one.shapeHash === other.shapeHash || one.title === other.title);
}

export const describe = ({ fault, title }: Sign): string =>
  fault ?? `the same page${title ? `, titled ${JSON.stringify(title.slice(0, 60))}` : ''}`;
