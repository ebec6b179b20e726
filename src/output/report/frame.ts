import { createHash } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { html, Markup } from './markup.js';
import { STYLE } from './style.js';

/** What the report and the page of all sites share. */

/** Up to the body. Should escaping ever fail, the browser would still load nothing and run no script but `script`. */
export function head(title: string, script: string): Markup {
  const hash = createHash('sha256').update(script).digest('base64');
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex, nofollow">
<meta name="referrer" content="no-referrer"><meta http-equiv="x-dns-prefetch-control" content="off">
<title>${title} · crawlmap</title><style>${new Markup(STYLE)}</style>
<noscript><style>.scripted,.ticks{display:none}</style></noscript></head>`;
}

export const scriptElement = (script: string): Markup => html`<script type="module">${new Markup(script)}</script>`;

/** Writes a file that its owner alone can read. A reader sees the old one or the new one. */
export async function replaceFile(file: string, pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const draft = `${file}.new`;
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
    for await (const piece of pieces) writeFileSync(draft, piece, { flag: 'a' });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
