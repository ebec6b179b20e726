import { parseDate } from './date.js';

/** A longer Retry-After is not waited for within a run. */
export const LONGEST_PAUSE_MS = 10 * 60_000;

/** Milliseconds that a Retry-After header asks for. */
export function retryAfterMs(value: string | undefined, now: number): number | undefined {
  if (value === undefined) return undefined;
  if (/^\s*\d+(\.\d+)?\s*$/.test(value)) return Number(value) * 1000;
  const date = parseDate(value);
  return date === undefined ? undefined : Math.max(0, date - now);
}

/** How many times in all a request is tried that ends in this status or fault. */
export function attemptsFor(problem: number | string): number {
  if (problem === 429 || problem === 503) return 5;
  if (problem === 'timeout') return 2;
  if (typeof problem === 'number') return problem === 408 || (problem >= 500 && problem !== 501) ? 3 : 1;
  return ['reset', 'refused', 'dns', 'proxy'].includes(problem) ? 3 : 1;
}

/** The wait after failed attempt number `attempt`, counted from 1. */
export const backoffMs = (attempt: number): number => 250 * 2 ** (attempt - 1);
