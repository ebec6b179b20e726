import type { Article } from '../../model.js';
import type { Markup } from './markup.js';
import { dateOf, hasType, line, stringsAmong, unescaped } from './values.js';

const MOST_CHARACTERS = 300;

/** News sitemaps take a bare ISO 639 code, but tell simplified from traditional Chinese. */
export function newsLanguage(tag: string | undefined): string | undefined {
  const [code = '', ...rest] = tag?.toLowerCase().split(/[-_]/) ?? [];
  if (code !== 'zh') return /^[a-z]{2,3}$/.test(code) ? code : undefined;
  return !rest.includes('hans') && rest.some((part) => /^(?:hant|tw|hk|mo)$/.test(part)) ? 'zh-tw' : 'zh-cn';
}

/** Undefined unless the page says that it is an article, and when it was published. */
export function articleOf({ nodes, meta, language }: Markup, pageTitle: string | undefined): Article | undefined {
  const stringOf = stringsAmong(nodes);
  const articles = nodes.filter((node) => hasType(node, /(?:Article|BlogPosting)$/));
  // A front page describes the several articles that it leads to.
  const isList = new Set(articles.map((node) => stringOf(node.headline)).filter(Boolean)).size > 1;
  const [node] = isList ? [] : articles;
  const published =
    dateOf(stringOf(node?.datePublished)) ??
    dateOf(meta.get('article:published_time')) ??
    (node || meta.get('og:type') === 'article' ? dateOf(meta.get('datepublished')) : undefined);
  if (published === undefined) return undefined;
  const languages = [stringOf(node?.inLanguage), language, meta.get('og:locale'), meta.get('content-language')];
  return {
    published,
    title: line(unescaped(stringOf(node?.headline)) ?? meta.get('og:title') ?? pageTitle, MOST_CHARACTERS),
    publication: line(meta.get('og:site_name') ?? unescaped(stringOf(node?.publisher, 'name')), MOST_CHARACTERS),
    language: languages.map(newsLanguage).find(Boolean),
  };
}
