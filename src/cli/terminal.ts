/** Text from a site or a file must not steer the terminal: control and direction characters are shown as escapes. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** The escapes of `printable` are JSON's own, so the value reads back unchanged. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Warnings and errors go to stderr. */
export function complain(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
