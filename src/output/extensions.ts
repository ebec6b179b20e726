import type { Fields } from '../config/entry.js';
import type { Context } from '../judge/context.js';
import type { Site, Video } from '../model.js';
import { URL_LENGTH } from '../protocol.js';
import { inScope, isOnHost, publicUrl } from '../rules/scope.js';
import type { Listed, Listing } from '../store/listing.js';
import { settleAlternates } from './hreflang.js';
import type { Omissions } from './omissions.js';
import { ownImages } from './own-images.js';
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

/** An entry's extension elements, most important first. `videos` are elements already. */
export function extensionElements({ alternates, images }: Fields, videos: string[] = []): string[] {
  return [
    ...(alternates ?? []).map(
      ({ hreflang, href }) =>
        `<xhtml:link rel="alternate" hreflang="${escapeXml(hreflang)}" href="${escapeXml(href)}"/>`,
    ),
    ...videos,
    ...(images ?? []).map((address) => `<image:image>${element('image:loc', address)}</image:image>`),
  ];
}

/** Gives the addresses of a listed page's own pictures. */
export function imagesFor({ site, options }: Context, listing: Listing): (page: Listed) => string[] {
  if (!options.images) return () => [];
  const own = ownImages(listing, site.folder);
  return ({ key, declared }) => own(key, declared.images ?? []).flatMap((image) => addressOf(site, image) ?? []);
}

/** Gives the function that makes a listed page's extension elements. `edit` goes before what the page says. */
export function extensionsFor(
  context: Context,
  listing: Listing,
  omissions: Omissions,
): (page: Listed, edit: Fields | undefined) => string[] | undefined {
  const { site, options, pages, urls } = context;
  const isPage = (key = ''): boolean => pages.get(urls.find(key) ?? 0)?.content?.kind === 'page';
  const settled = settleAlternates(context, listing, omissions);
  const imagesOf = imagesFor(context, listing);
  return (page, edit) => {
    const { id, key, declared } = page;
    if (!declared.alternates && !declared.videos && !declared.images && !edit) return undefined;
    const versions = declared.alternates ? settled.of(id) : [];
    const links = (versions.some(([, to]) => to !== key) ? versions : []).flatMap(([hreflang, to]) => {
      const href = addressOf(site, to);
      return href ? { hreflang, href } : [];
    });
    const videos: string[] = [];
    // A failing page keeps the reading of an earlier night, when other options may have been on.
    for (const video of (options.videos && declared.videos) || []) {
      const made = videoElement(site, isPage(video.content) ? { ...video, content: undefined } : video);
      if (typeof made === 'string') videos.push(made);
      else omissions.note(['video', 'videos'], `no ${made.join(', no ')}`, publicUrl(site, key));
    }
    const { alternates = links, images = imagesOf(page) } = edit ?? {};
    return extensionElements({ alternates, images }, videos);
  };
}
