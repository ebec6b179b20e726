/** A line for each row, with the cells under each other. The columns `numeric` are set to the right. */
export function columns(rows: string[][], numeric: number[]): string[] {
  const widths = rows[0]?.map((_, i) => rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0)) ?? [];
  const fit = (text: string, i: number): string =>
    text[numeric.includes(i) ? 'padStart' : 'padEnd'](widths[i] as number);
  return rows.map((row) => row.map(fit).join('  ').trimEnd());
}
