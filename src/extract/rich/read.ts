import type { Declared } from '../../model.js';
import { EXTENSION_LIMITS } from '../../protocol.js';
import { isLanguageTag } from '../head.js';
import { articleOf } from './article.js';
import { readMarkup } from './markup.js';
import { videosOf } from './videos.js';

/** Which extensions are on. */
export interface RichSettings {
  images?: boolean | undefined;
  videos?: boolean | undefined;
  news?: boolean | undefined;
}

export interface RichSource {
  key: string;
  /** UTF-8. */
  bytes: Buffer;
  isXhtml: boolean | undefined;
  title: string | undefined;
  resolve(href: string): string | undefined;
}

/** A second pass over a page, for the extensions that are on. */
export function readRich(source: RichSource, wanted: RichSettings): Pick<Declared, 'images' | 'videos' | 'article'> {
  const markup = readMarkup(source.bytes, source.isXhtml);
  // Search engines refuse a picture or a video whose address is the page's own.
  const resolve = (href: string | undefined): string | undefined => {
    const key = href === undefined ? undefined : source.resolve(href);
    return key === source.key ? undefined : key;
  };
  const images = new Set<string>();
  if (wanted.images) {
    for (const href of markup.images) {
      const key = resolve(href);
      if (key !== undefined && images.add(key).size === EXTENSION_LIMITS.imagesPerUrl) break;
    }
  }
  const videos = wanted.videos ? videosOf(markup, source.title, resolve) : [];
  const article = wanted.news ? articleOf(markup, source.title) : undefined;
  return {
    ...(images.size > 0 && { images: [...images] }),
    ...(videos.length > 0 && { videos }),
    ...(article && { article }),
  };
}

/** The language that a page gives itself on its html element, or else in its Content-Language header. */
export function ownLanguage(body: Buffer, contentLanguage: string | undefined): string | undefined {
  return [readMarkup(body.subarray(0, 4096)).language, contentLanguage]
    .map((tag) => tag?.trim().replace('_', '-'))
    .find((tag) => tag !== undefined && isLanguageTag(tag));
}
