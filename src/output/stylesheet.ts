import type { WriterOptions } from '../config/schema.js';
import { NAMESPACES } from '../protocol.js';
import type { PublishedFile } from '../store/publications.js';
import type { Staging } from './staging.js';
import { STYLESHEET_NAME } from './xml.js';

// CSS, since browsers are dropping XSLT.
const CSS = `/* Written by crawlmap. Shows the sitemaps in a browser; search engines ignore it. */
@namespace url("${NAMESPACES.sitemap}");
@namespace image url("${NAMESPACES.image}");
@namespace video url("${NAMESPACES.video}");
@namespace news url("${NAMESPACES.news}");
@namespace xhtml url("${NAMESPACES.xhtml}");

urlset, sitemapindex {
  display: block; max-width: 72rem; margin: 0 auto; padding: 2rem 1rem;
  color-scheme: light dark; background: Canvas; color: CanvasText;
  font: 15px/1.5 system-ui, sans-serif; counter-reset: entry;
}
/* XML cannot ask for the screen's own width, so a phone lays it out 980 pixels wide and shrinks that. */
@media (max-device-width: 700px) and (min-width: 900px) and (orientation: portrait) {
  urlset, sitemapindex { padding: 1rem .5rem; font-size: 3.9vw; }
}
urlset::before, sitemapindex::before { display: block; margin-bottom: 1rem; font-size: 1.6rem; font-weight: 600; }
urlset::before { content: "Sitemap"; }
sitemapindex::before { content: "Sitemap index"; }

url, sitemap {
  display: flex; flex-wrap: wrap; column-gap: 1.5rem; position: relative; padding: .4rem .5rem .4rem 4rem;
  border-top: 1px solid #8884; counter-increment: entry; overflow-wrap: anywhere;
}
url:hover, sitemap:hover { background: #8882; }
url::before, sitemap::before {
  content: counter(entry); position: absolute; left: 0; width: 3.2rem; text-align: right; opacity: .6;
}
loc { flex: 1 1 24rem; user-select: all; }
lastmod, changefreq, priority { opacity: .75; font-variant-numeric: tabular-nums; }
priority::before { content: "priority "; }

xhtml|link, image|image, video|video, news|news { display: block; width: 100%; font-size: .85rem; opacity: .75; }
xhtml|link::before { content: attr(hreflang) ": " attr(href); }
image|image::before { content: "Image: "; }
video|video::before { content: "Video"; }
video|video > video|*, news|news > news|* { display: block; }
video|video > video|* { margin-left: 1rem; }
video|title, news|title { font-weight: 600; }
video|thumbnail_loc::before { content: "Thumbnail: "; }
video|content_loc::before { content: "File: "; }
video|player_loc::before { content: "Player: "; }
video|duration::after { content: " seconds"; }
video|publication_date::before, news|publication_date::before { content: "Published "; }
news|language::before { content: ", "; }
`;

/** The stylesheet that the XML files name, if the user asked for it. */
export const stageStylesheet = ({ stylesheet }: WriterOptions, staging: Staging): PublishedFile[] =>
  stylesheet ? [staging.add(STYLESHEET_NAME, 'extra', CSS)] : [];
