// Common servers refuse a longer request line. Without a bound, a huge xml:base would be copied into every entry.
const MAX_ADDRESS_LENGTH = 8192;
const ABSOLUTE = /^https?:\/\//;

/** The absolute http or https URL that an address in a feed or a sitemap stands for. */
export function resolveUrl(address: string | undefined, base?: string): string | undefined {
  const trimmed = address?.trim();
  // Entities that a document declares for itself are never expanded, so an address that starts with one is unknown.
  if (!trimmed || trimmed.length > MAX_ADDRESS_LENGTH || trimmed[0] === '&') return undefined;
  // Parsing the base costs as much again, and nearly every address is absolute.
  const href = URL.parse(trimmed, ABSOLUTE.test(trimmed) ? undefined : base)?.href;
  return href && href.length <= MAX_ADDRESS_LENGTH && ABSOLUTE.test(href) ? href : undefined;
}
