import { DOCUMENT_SAMPLE_BYTES, MAX_BODY_BYTES } from '../limits.js';
import { isWholeStream, TOO_LARGE, unpack } from '../rules/decompress.js';
import { Body, SMALL_BODY_BYTES } from './body.js';
import type { Inflow, Intake } from './intake.js';
import { type Failure, failureOf, header, type Reply, type ReplyHeaders } from './reply.js';
import type { Controls, Listener } from './transport.js';

/** How many bytes of the body are wanted, judged by its first chunk. */
export type Wanted = (status: number, headers: ReplyHeaders, first: Buffer) => number;

const STOP = new Error('stopped');

/** Gathers one reply within its deadline. `done` is called once. */
export class Exchange implements Listener, Inflow {
  headers: ReplyHeaders = {};
  readonly #seconds: number;
  readonly #wanted: Wanted | undefined;
  readonly #intake: Intake;
  readonly #sentAt = performance.now();
  #done: ((result: Reply | Failure) => void) | undefined;
  readonly #body = new Body();
  #status = 0;
  #enough = Number.POSITIVE_INFINITY;
  #latencyMs = 0;
  #hasLooked = false;
  #controls: Controls | undefined;
  #deadline: NodeJS.Timeout | undefined;
  /** The time taken, less what it has waited for us: up to `#since`. */
  #usedMs = 0;
  #since = this.#sentAt;

  constructor(seconds: number, wanted: Wanted | undefined, intake: Intake, done: (result: Reply | Failure) => void) {
    this.#seconds = seconds;
    this.#wanted = wanted;
    this.#intake = intake;
    this.#done = done;
    this.#startClock();
  }

  get size(): number {
    return this.#body.size;
  }

  #startClock(): void {
    this.#deadline = setTimeout(() => this.#timeOut(), Math.max(this.#seconds * 1000 - this.#usedMs, 0));
  }

  #timeOut(): void {
    const message = `it timed out after ${this.#seconds} s. If the server is that slow, raise --timeout`;
    if (this.#isWholeStream()) this.#complete(false);
    // A long document from a slow server is there, although its end is not read.
    else if (Number.isFinite(this.#enough) && this.size > DOCUMENT_SAMPLE_BYTES) this.#complete(true);
    else this.finish({ fault: 'timeout', message });
  }

  pause(): void {
    clearTimeout(this.#deadline);
    this.#usedMs += performance.now() - this.#since;
    this.#controls?.pause();
  }

  resume(): void {
    this.#since = performance.now();
    this.#startClock();
    this.#controls?.resume();
  }

  started(controls: Controls): void {
    this.#controls = controls;
    if (!this.#done) controls.abort(STOP);
  }

  head(status: number, headers: ReplyHeaders): void {
    this.#status = status;
    this.headers = headers;
    this.#latencyMs = performance.now() - this.#sentAt;
  }

  data(chunk: Buffer): void {
    if (!this.#done) return;
    if (this.size === 0 && this.#wanted) this.#enough = this.#wanted(this.#status, this.headers, chunk);
    if (this.size + chunk.length > MAX_BODY_BYTES) {
      this.finish(TOO_LARGE);
      return;
    }
    this.#body.add(chunk);
    if (this.size > this.#enough) this.#complete(true);
    else if (this.#endsInItsLength(chunk) && this.#isWholeStream()) this.#complete(false);
    else if (this.size > SMALL_BODY_BYTES) this.#intake.grew(this);
  }

  end(): void {
    this.#complete(false, true);
  }

  error(error: Error): void {
    if (!this.#done) return;
    // Old scripts miscount their Content-Length. A page that has come to its end is whole all the same.
    const isWhole = /<\/html>\s*$/i.test(this.#body.bytes().subarray(-100).toString('latin1')) || this.#isWholeStream();
    if (isWhole) this.#complete(false, true);
    else this.finish(failureOf(error), true);
  }

  /** gzip ends in the unpacked length. If Content-Length counts that, the bytes that it promises will never come. */
  #endsInItsLength(chunk: Buffer): boolean {
    if (this.headers['content-encoding'] === undefined || chunk.length < 4 || this.#hasLooked) return false;
    const promised = Number(this.headers['content-length']);
    this.#hasLooked = promised > this.size && chunk.readUInt32LE(chunk.length - 4) === promised;
    return this.#hasLooked;
  }

  #isWholeStream(): boolean {
    const encodings = header(this, 'content-encoding');
    return encodings !== undefined && isWholeStream(this.#body.bytes(), encodings);
  }

  #complete(partial: boolean, hasEnded = false): void {
    if (!this.#done) return;
    const { headers, size } = this;
    const sent = this.#body.bytes();
    const encodings = header(this, 'content-encoding');
    const body = encodings && size > 0 ? unpack(sent, encodings) : sent;
    this.finish(
      'fault' in body ? body : { status: this.#status, headers, body, partial, latencyMs: this.#latencyMs },
      hasEnded,
    );
  }

  finish(result: Reply | Failure, hasEnded = false): void {
    const done = this.#done;
    if (!done) return;
    this.#done = undefined;
    this.#body.drop();
    clearTimeout(this.#deadline);
    if (this.size > SMALL_BODY_BYTES) this.#intake.ended(this);
    done(result);
    if (!hasEnded) this.#controls?.abort(STOP);
  }
}
