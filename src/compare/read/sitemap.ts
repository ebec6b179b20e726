import type { TextReader } from '../../validate/content.js';
import type { Located } from '../../validate/findings.js';
import { readXml } from '../../validate/xml.js';
import type { Part } from './part.js';

/** An old sitemap need not be valid to tell its addresses. What stops the reading is thrown. */
const LENIENT = { error() {}, note() {} };

/** Takes the pages of a sitemap, or adds the shards of an index to `shards`. */
export function readSitemap(part: Part, shards: Located[]): TextReader {
  const { summary } = part;
  return readXml(
    {
      root({ tag, line }) {
        if (tag.local !== 'urlset' && tag.local !== 'sitemapindex')
          throw part.refusal(line, 'it is XML, but neither a sitemap nor an index');
        summary.format = tag.local === 'urlset' ? 'sitemap' : 'index';
      },
      entry({ children, line }) {
        const text = children.find(({ tag }) => tag.local === 'loc')?.text.trim() ?? '';
        if (!/^(?:https?:\/)?\//i.test(text)) part.skip(line);
        else if (summary.format === 'index') shards.push({ text, line });
        else part.take(text, 0, 'list');
      },
      text() {},
    },
    LENIENT,
  );
}
