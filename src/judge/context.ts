import type { Options } from '../config/schema.js';
import type { Facts, Site } from '../model.js';
import type { Client } from '../net/client.js';
import type { Db } from '../store/database.js';
import type { Pages } from '../store/pages.js';
import type { Trouble } from '../store/trouble.js';
import type { Urls } from '../store/urls.js';
import type { Admission } from './admission.js';
import type { Marks } from './marks.js';
import type { Sessions } from './sessions/tokens.js';
import type { SiteModel } from './site/model.js';

/** What the walk, and the decisions after it, work with. */
export interface Context {
  options: Options;
  site: Site;
  /** This run's, filled in as it goes. */
  facts: Facts;
  admission: Admission;
  sessions: Sessions;
  model: SiteModel;
  /** Of this run's readings: the extractor's version and settings. */
  stamp: string;
  marks: Marks;
  client: Client;
  db: Db;
  urls: Urls;
  /** This run's pages, and those of the last published one. */
  pages: Pages;
  before: Pages | undefined;
  /** `before` is a run of this storage, not what was found in `--out`. */
  hasPublished: boolean;
  trouble: Trouble;
  startedAt: number;
  /** Stops the run. */
  signal: AbortSignal;
  /** Fires when the time budget is spent, or a wall stands before the site. */
  budget: AbortSignal;
  /** Ends every request, once one step has failed. */
  stop(): void;
  warn(message: string): void;
}

/** What a judgement may read. It cannot make a request but through a probe, nor stop the run. */
export type Known = Readonly<Omit<Context, 'client' | 'signal' | 'budget' | 'stop' | 'warn'>>;
