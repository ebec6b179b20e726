import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type Packed, type Parcel, unpack } from './parcels.js';
import { Reader, type ReadSettings, type Source } from './read.js';

type Result = Awaited<ReturnType<Reader['read']>>;

export interface ThreadData {
  settings: ReadSettings;
  shared: SharedArrayBuffer;
}

interface Task {
  source: Source;
  /** Where its body lies in the ring. */
  start: number;
  end: number;
  resolve(result: Result | Promise<Result>): void;
}

interface Thread {
  worker: Worker;
  isAlive: boolean;
  /** The bodies of its tasks, in a ring. A buffer for each batch would have V8 collect the whole heap again and again. */
  ring: Buffer;
  /** The bytes of its tasks. */
  backlog: number;
  /** Oldest first. The last `unsent` of them wait for the end of this turn of the event loop. */
  tasks: Task[];
  unsent: number;
}

/** Sending a smaller body costs about as much as reading it. */
const SMALLEST_BYTES = 4_096;
/** A larger body would be held twice, and a thread's heap would grow beside ours. */
const LARGEST_BYTES = 4 * 2 ** 20;
/** A thread takes a tenth of a second to start, so it is called in only once reading has taken this long, and this share of the time. */
const BUSY = { ms: 5, share: 0.25 };
/** The main thread, which fetches and stores, cannot feed more. */
const MOST_THREADS = 2;
/** With so much in a thread's hands, the main thread reads the next itself. Below that it is better off fetching. */
const BACKLOG_BYTES = 3 * 2 ** 20;
const RING_BYTES = BACKLOG_BYTES + LARGEST_BYTES;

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

  override get hasThreads(): boolean {
    return Boolean(this.#threads?.length);
  }

  override read(source: Source): Promise<Result> {
    if (source.fileName || source.body.length < SMALLEST_BYTES || source.body.length > LARGEST_BYTES)
      return super.read(source);
    const thread = this.#threads?.reduce<Thread | undefined>(
      (best, one) => (one.isAlive && one.backlog < (best?.backlog ?? BACKLOG_BYTES) ? one : best),
      undefined,
    );
    if (!thread) return this.#threads ? super.read(source) : this.#readTimed(source);
    const { body } = source;
    const start = roomFor(body.length, thread.tasks);
    if (start === undefined) return super.read(source);
    // `set` and `copy` write shared memory a word at a time, and take five times as long.
    thread.ring.fill(body, start, start + body.length);
    thread.backlog += body.length;
    if (thread.unsent++ === 0) setImmediate(send, thread);
    return new Promise((resolve) => thread.tasks.push({ source, start, end: start + body.length, resolve }));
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
    const workerData: ThreadData = { settings: this.#settings, shared: new SharedArrayBuffer(RING_BYTES) };
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData, execArgv: [] });
    const ring = Buffer.from(workerData.shared);
    const thread: Thread = { worker, ring, isAlive: true, backlog: 0, tasks: [], unsent: 0 };
    worker.on('message', (packed: Packed) => {
      for (const result of unpack(packed)) {
        const { source, resolve } = thread.tasks.shift() as Task;
        thread.backlog -= source.body.length;
        resolve(result);
      }
    });
    // Whatever ended the thread, its work is done here instead, where a fault of ours throws as it would without threads.
    worker.on('error', () => {});
    worker.on('exit', () => {
      thread.isAlive = false;
      for (const { source, resolve } of thread.tasks.splice(0)) resolve(super.read(source));
    });
    return thread;
  }

  async close(): Promise<void> {
    const threads = this.#threads ?? [];
    this.#threads = [];
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

/** Where a body fits into the ring. The start is preferred, since memory that is never written to costs nothing. */
function roomFor(length: number, tasks: Task[]): number | undefined {
  const first = tasks[0]?.start ?? RING_BYTES;
  const end = tasks.at(-1)?.end ?? RING_BYTES;
  if (end <= first && tasks.length > 0) return end + length <= first ? end : undefined;
  if (length <= first && (end > BACKLOG_BYTES || tasks.length === 0)) return 0;
  return end + length <= RING_BYTES ? end : undefined;
}

function send(thread: Thread): void {
  const parcelOf = ({ source, start, end }: Task): Parcel => [
    source.key,
    source.contentType,
    source.length,
    source.now,
    start,
    end,
  ];
  thread.worker.postMessage(thread.tasks.slice(-thread.unsent).map(parcelOf));
  thread.unsent = 0;
}
