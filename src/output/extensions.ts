import type { Context } from '../judge/context.js';
import type { Site, Video } from '../model.js';
import { URL_LENGTH } from '../protocol.js';
import { inScope, isOnHost, publicUrl } from '../rules/scope.js';
import type { Listed, Listing } from '../store/listing.js';
import { settleAlternates } from './hreflang.js';
import type { Omissions } from './omissions.js';
import { element, escapeXml, w3cTime } from './xml.js';

/** Undefined if it is too long. A staging site's host is never published, even for a file outside its folder. */
function addressOf(site: Site, key: string | undefined): string | undefined {
  if (key === undefined) return undefined;
  const url = isOnHost(key) && !inScope(site, key) ? new URL(site.publicBase).origin + key : publicUrl(site, key);
  return url.length <= URL_LENGTH.max ? url : undefined;
}

/** The element, or the parts that it lacks. */
function videoElement(site: Site, video: Video): string | string[] {
  const { title, description, seconds, published } = video;
  const [thumbnail, content, player] = [video.thumbnail, video.content, video.player].map((key) =>
    addressOf(site, key),
  );
  const required = { 'file or player': content ?? player, thumbnail, title, description };
  const missing = Object.entries(required).flatMap(([name, value]) => (value === undefined ? name : []));
  if (missing.length > 0) return missing;
  // In the order of the extension's schema.
  const fields = {
    thumbnail_loc: thumbnail,
    title,
    description,
    content_loc: content,
    player_loc: player,
    duration: seconds?.toString(),
    publication_date: published === undefined ? undefined : w3cTime(published),
  };
  const children = Object.entries(fields).map(([name, text]) => (text ? element(`video:${name}`, text) : ''));
  return `<video:video>${children.join('')}</video:video>`;
}

/** Gives the function that makes a listed page's extension elements, most important first. */
export function extensionsFor(
  context: Context,
  listing: Listing,
  omissions: Omissions,
): (page: Listed) => string[] | undefined {
  const { site, options } = context;
  const alternates = settleAlternates(context, listing, omissions);
  return ({ id, key, declared }) => {
    if (!declared.alternates && !declared.videos && !declared.images) return undefined;
    const elements: string[] = [];
    const versions = declared.alternates ? alternates.of(id) : [];
    for (const [language, to] of versions.some(([, to]) => to !== key) ? versions : []) {
      const href = addressOf(site, to);
      if (href)
        elements.push(`<xhtml:link rel="alternate" hreflang="${escapeXml(language)}" href="${escapeXml(href)}"/>`);
    }
    // A failing page keeps the reading of an earlier night, when other options may have been on.
    for (const video of (options.videos && declared.videos) || []) {
      const made = videoElement(site, video);
      if (typeof made === 'string') elements.push(made);
      else omissions.note(['video', 'videos'], `no ${made.join(', no ')}`, publicUrl(site, key));
    }
    for (const image of (options.images && declared.images) || []) {
      const address = addressOf(site, image);
      if (address) elements.push(`<image:image>${element('image:loc', address)}</image:image>`);
    }
    return elements;
  };
}
