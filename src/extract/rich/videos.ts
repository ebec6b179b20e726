import type { Video } from '../../model.js';
import { EXTENSION_LIMITS } from '../../protocol.js';
import type { Markup } from './markup.js';
import { dateOf, hasType, line, nodesIn, stringsAmong, unescaped } from './values.js';

/** The extension sets no limit. This one bounds what a page can make us store. */
const MOST_VIDEOS = 100;

const VIDEO_FILE = /\.(?:mp4|m4v|webm|og[gv]|mov|m3u8|mpd|mpe?g|avi|wmv|flv|mkv|3gp)(?:$|[?#&/])/i;
/** The services that host videos give out pages and players at these addresses, and never files. */
const WEB_PAGE =
  /^https?:\/\/(?:[\w-]+\.)*(?:youtube(?:-nocookie)?\.com|youtu\.be|vimeo\.com|dailymotion\.com|dai\.ly|facebook\.com|instagram\.com|tiktok\.com|twitch\.tv|rutube\.ru)\/|^[^?]*(?:\.s?html?|\/)(?:$|\?)/i;
const PLAYER = /\/embed\/|\/\/player\./;

/** Pages often give a video's web page as its file. Beside a player, only an address that is surely a file is needed. */
function withoutWebPage(video: Video): Video {
  const { content, player } = video;
  if (!content || VIDEO_FILE.test(content) || (!player && !WEB_PAGE.test(content))) return video;
  return { ...video, content: undefined, player: player ?? (PLAYER.test(content) ? content : undefined) };
}

const DURATION = /^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$/i;

/** Of an ISO 8601 duration or a plain number, if it is within the extension's limits. */
function secondsOf(text = ''): number | undefined {
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(text) ?? [text, 0, 0, 0, text];
  const total = Math.round(((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds));
  return total >= 1 && total <= EXTENSION_LIMITS.videoSeconds ? total : undefined;
}

function fromJsonLd({ nodes }: Markup): Video[] {
  const stringOf = stringsAmong(nodes);
  return nodes
    .flatMap((node) => [node, ...[node.video, node.associatedMedia, node.subjectOf].flatMap(nodesIn)])
    .filter((node) => hasType(node, /\bVideoObject$/))
    .slice(0, 3 * MOST_VIDEOS)
    .map((node) => ({
      content: stringOf(node.contentUrl),
      player: stringOf(node.embedUrl),
      thumbnail: stringOf(node.thumbnailUrl ?? node.thumbnail ?? node.image, 'contentUrl', 'url'),
      title: unescaped(stringOf(node.name ?? node.headline)),
      description: unescaped(stringOf(node.description)),
      seconds: secondsOf(stringOf(node.duration)),
      published: dateOf(stringOf(node.uploadDate ?? node.datePublished)),
    }));
}

function fromOpenGraph({ meta }: Markup): Video | undefined {
  const address = meta.get('og:video:secure_url') ?? meta.get('og:video:url') ?? meta.get('og:video');
  if (address === undefined) return undefined;
  const type = meta.get('og:video:type');
  const isFile = type ? /^video\/|mpegurl|dash/i.test(type) : VIDEO_FILE.test(address);
  return {
    [isFile ? 'content' : 'player']: address,
    thumbnail: meta.get('og:image:secure_url') ?? meta.get('og:image') ?? meta.get('og:image:url'),
    seconds: secondsOf(meta.get('og:video:duration') ?? meta.get('video:duration')),
    published: dateOf(meta.get('og:video:release_date') ?? meta.get('video:release_date')),
  };
}

const defined = (video: Video): Video => Object.fromEntries(Object.entries(video).filter(([, v]) => v !== undefined));

/** A page's videos, complete or not. Where it describes one in several ways, JSON-LD counts first and Open Graph last. */
export function videosOf(
  markup: Markup,
  pageTitle: string | undefined,
  resolve: (href: string | undefined) => string | undefined,
): Video[] {
  const videos: Video[] = [];
  const add = (written: Video, mayBeTheOnlyOne: boolean): void => {
    const [content, player, thumbnail] = [written.content, written.player, written.thumbnail].map(resolve);
    const video = defined(withoutWebPage({ ...written, content, player, thumbnail }));
    const addresses = [content, player].filter((address) => address !== undefined);
    const same = videos.findIndex((known) => addresses.some((one) => one === known.content || one === known.player));
    const at = same < 0 && mayBeTheOnlyOne && videos.length === 1 ? 0 : same;
    if (at >= 0) videos[at] = { ...video, ...videos[at] };
    else if (videos.length < MOST_VIDEOS) videos.push(video);
  };
  for (const video of fromJsonLd(markup)) add(video, false);
  for (const { src, poster, title } of markup.videos)
    add({ content: src, thumbnail: poster, title }, markup.videos.length === 1);
  const shared = fromOpenGraph(markup);
  if (shared) add(shared, true);

  const { meta } = markup;
  return videos.map((video) =>
    defined({
      ...video,
      title: line(video.title ?? meta.get('og:title') ?? pageTitle, EXTENSION_LIMITS.videoTitle),
      description: line(
        video.description ?? meta.get('og:description') ?? meta.get('description'),
        EXTENSION_LIMITS.videoDescription,
      ),
    }),
  );
}
