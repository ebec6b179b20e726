/** Codes that ICU knows as regions, and that are no country's. */
const NO_COUNTRY = /^(?:EU|EZ|UN|QO|X[AB]|ZZ)$/;

const nameOf = (type: 'language' | 'region', code: string): string | undefined =>
  new Intl.DisplayNames('en', { type, fallback: 'none' }).of(code);

/** A site repeats a few values on every page. */
const judged = new Map<string, string | undefined>();

/** Why search engines ignore a well-formed hreflang value, if they do. They take ISO 639-1 and ISO 3166-1 codes. */
export function hreflangProblem(tag: string): string | undefined {
  if (judged.size > 1_000) judged.clear();
  if (!judged.has(tag)) judged.set(tag, problemOf(tag));
  return judged.get(tag);
}

function problemOf(tag: string): string | undefined {
  const [language = '', ...rest] = tag.toLowerCase().split('-');
  if (!/^[a-z]{2,3}$/.test(language)) return undefined;
  if (!nameOf('language', language)) return `"${language}" is no language's code`;
  const usual = new Intl.Locale(language).language;
  if (usual.length < language.length) return `the language's code is "${usual}"`;
  const region = rest.find((part) => /^[a-z]{2}$/.test(part))?.toUpperCase();
  if (region === undefined) return undefined;
  if (NO_COUNTRY.test(region) || !nameOf('region', region)) return `"${region}" is no country's code`;
  const current = new Intl.Locale(`und-${region}`).region;
  return current === region ? undefined : `the country's code is "${current}"`;
}
