/** For how long storage keeps what each crawl changed. */
export const DAYS_KEPT = 7;

export const daysBefore = (time: number, days: number): number => time - days * 86_400_000;
