import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Reader, type ReadSettings, type Source } from './read.js';

type Result = Awaited<ReturnType<Reader['read']>>;

/** Bodies on their way to a thread: their bytes end to end, and each source with its body's length. */
export interface Parcel {
  bytes: ArrayBuffer;
  sources: (Omit<Source, 'body'> & { body: number })[];
}

interface Task {
  source: Source;
  resolve(result: Result | Promise<Result>): void;
}

interface Thread {
  worker: Worker;
  isReady: boolean;
  /** The bytes of its tasks. */
  backlog: number;
  /** Sent and not yet answered, oldest first; then those that wait for the end of this turn of the event loop. */
  sent: Task[];
  waiting: Task[];
}

/** Sending a smaller body costs about as much as reading it. */
const SMALLEST_BYTES = 4_096;
/** A larger body would be held twice, and a thread's heap would grow beside ours. */
const LARGEST_BYTES = 4 * 2 ** 20;
/** A thread takes a tenth of a second to start, so it is called in only once reading has taken this long, and this share of the time. */
const BUSY = { ms: 15, share: 0.25 };
/** The main thread, which fetches and stores, cannot feed more. */
const MOST_THREADS = 2;
/** With so much in a thread's hands, the main thread reads the next itself. Below that it is better off fetching. */
const BACKLOG_BYTES = 1024 * 1024;

/** A reader that takes threads to help it when a crawl is bound by the processor. */
export class PooledReader extends Reader {
  readonly #settings: ReadSettings;
  #threads: Thread[] | undefined;
  #readingMs = 0;
  #since = performance.now();

  constructor(settings: ReadSettings) {
    super(settings);
    this.#settings = settings;
  }

  override read(source: Source): Promise<Result> {
    if (source.body.length < SMALLEST_BYTES || source.body.length > LARGEST_BYTES) return super.read(source);
    const thread = this.#threads?.reduce<Thread | undefined>(
      (best, one) => (one.isReady && one.backlog < (best?.backlog ?? BACKLOG_BYTES) ? one : best),
      undefined,
    );
    if (!thread) return this.#threads ? super.read(source) : this.#readTimed(source);
    thread.backlog += source.body.length;
    return new Promise((resolve) => {
      if (thread.waiting.push({ source, resolve }) === 1) setImmediate(send, thread);
    });
  }

  #readTimed(source: Source): Promise<Result> {
    const began = performance.now();
    const result = super.read(source);
    const now = performance.now();
    this.#readingMs += now - began;
    if (this.#readingMs < BUSY.ms) return result;
    if (this.#readingMs > (now - this.#since) * BUSY.share) {
      this.#threads = Array.from({ length: Math.min(availableParallelism() - 1, MOST_THREADS) }, () => this.#start());
    }
    [this.#readingMs, this.#since] = [0, now];
    return result;
  }

  #start(): Thread {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: this.#settings, execArgv: [] });
    const thread: Thread = { worker, isReady: false, backlog: 0, sent: [], waiting: [] };
    worker.on('message', (results: Result[]) => {
      thread.isReady = true;
      for (const result of results) {
        const { source, resolve } = thread.sent.shift() as Task;
        thread.backlog -= source.body.length;
        resolve(result);
      }
    });
    // Whatever ended the thread, its work is done here instead, where a fault of ours throws as it would without threads.
    worker.on('error', () => {});
    worker.on('exit', () => {
      thread.isReady = false;
      for (const { source, resolve } of [...thread.sent.splice(0), ...thread.waiting.splice(0)])
        resolve(super.read(source));
    });
    return thread;
  }

  async close(): Promise<void> {
    const threads = this.#threads ?? [];
    this.#threads = [];
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

function send({ worker, sent, waiting }: Thread): void {
  const tasks = waiting.splice(0);
  // A buffer of its own, since a body is often a small view into a socket's.
  const all = Buffer.allocUnsafeSlow(tasks.reduce((sum, { source }) => sum + source.body.length, 0));
  let at = 0;
  for (const { source } of tasks) at += source.body.copy(all, at);
  const parcel: Parcel = {
    bytes: all.buffer,
    sources: tasks.map(({ source }) => Object.assign({}, source, { body: source.body.length })),
  };
  sent.push(...tasks);
  worker.postMessage(parcel, [all.buffer]);
}
