/** An `error` makes the sitemap invalid. A `note` is worth knowing, and does not. */
export type Severity = 'error' | 'note';

export type FileKind = 'sitemap' | 'index' | 'text';

export interface FileSummary {
  /** The path or URL of the file. */
  file: string;
  /** Absent if the file is none of the three, or could not be read. */
  kind?: FileKind;
  gzip: boolean;
  /** The entries and the bytes after gunzip that were read: all of them, unless a finding says otherwise. */
  entries: number;
  bytes: number;
  errors: number;
  notes: number;
}

/** What a finding is about. docs/validate.md describes each. */
export type Rule =
  | 'unreadable'
  | 'encoding'
  | 'xml'
  | 'namespace'
  | 'schema'
  | 'limit'
  | 'url'
  | 'escaping'
  | 'date'
  | 'host'
  | 'folder'
  | 'duplicate'
  | 'nested-index'
  | 'image'
  | 'video'
  | 'news'
  | 'hreflang'
  | 'redirect'
  | 'broken'
  | 'noindex'
  | 'blocked'
  | 'not-requested';

export interface Finding {
  /** The path or URL of the file. */
  file: string;
  /** Counted from 1, in the text after gunzip. A finding about a whole file is on line 1. */
  line: number;
  severity: Severity;
  rule: Rule;
  message: string;
}

/** Takes the findings of one file. */
export type Report = Record<Severity, (rule: Rule, line: number, message: string) => void>;

/** A value from a file, with its line. */
export interface Located {
  text: string;
  line: number;
}

/** Thrown at a fault past which a file cannot be read, or is not worth reading. It ends that file alone. */
export class Fatal extends Error {
  readonly rule: Rule;
  readonly line: number;

  constructor(rule: Rule, line: number, message: string) {
    super(message);
    this.rule = rule;
    this.line = line;
  }
}

const MAX_QUOTED = 200;

export const clip = (text: string, length = MAX_QUOTED): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** A file's own text for a message: short, on one line, with its control characters spelled out. */
export const quote = (text: string): string => JSON.stringify(clip(text));

/** Counts every finding, and keeps the first few of each kind, so that a flood of one fault hides no other. */
export class Tally {
  readonly kept: Finding[] = [];
  readonly counts: Record<Severity, Partial<Record<Rule, number>>> = { error: {}, note: {} };
  readonly #keep: number;

  constructor(keep: number) {
    this.#keep = keep;
  }

  /** Returns whether the finding was kept. */
  add(finding: Finding): boolean {
    const counts = this.counts[finding.severity];
    const before = counts[finding.rule] ?? 0;
    counts[finding.rule] = before + 1;
    if (before < this.#keep) this.kept.push(finding);
    return before < this.#keep;
  }

  total(severity: Severity): number {
    return Object.values(this.counts[severity]).reduce((sum, value) => sum + value, 0);
  }
}
