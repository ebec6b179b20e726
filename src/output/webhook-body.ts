export interface Alert {
  site: string;
  outcome: 'failed' | 'held' | 'needs a look';
  message: string;
}

const cut = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

/** An Adaptive Card. Unlike a text block, a text run reads no markup. */
const card = (text: string): object => ({
  contentType: 'application/vnd.microsoft.card.adaptive',
  content: {
    type: 'AdaptiveCard',
    version: '1.2',
    body: [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] }],
  },
});

/** What to post to a webhook. Chat services are known by their hosts, and each takes another body. */
export function webhookBody({ hostname, pathname }: URL, alert: Alert): object {
  const { site, outcome, message } = alert;
  const subject = outcome === 'needs a look' ? site : `the run for ${site}`;
  // Chat services read markup and mentions in a text.
  const text = `crawlmap: ${subject} ${outcome === 'held' ? 'was held back' : outcome}. ${message}`
    .replaceAll('<', '‹')
    .replaceAll('@', '@\u200b');
  if (/(?:^|\.)discord(?:app)?\.com$/.test(hostname) && !/\/slack\/?$/.test(pathname)) {
    // Discord takes 2,000 characters, and reads no markup in a block of code.
    const content = ['```', cut(text.replaceAll('`', "'"), 1_990), '```'].join('\n');
    return { content, allowed_mentions: { parse: [] } };
  }
  // Google Chat refuses fields that it does not know.
  if (hostname === 'chat.googleapis.com') return { text: cut(text, 4_000) };
  // Flows other than Teams' have these hosts too, so the usual fields stay.
  if (/\.(?:webhook\.office\.com|logic\.azure\.(?:com|us)|api\.powerplatform\.com)$/.test(hostname))
    return { ...alert, text, type: 'message', attachments: [card(cut(text, 4_000))] };
  return { ...alert, text };
}
