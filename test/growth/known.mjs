// By parser, recipes whose work once grew faster than their size. parsers.mjs says what a recipe is.
const LONG = 'a'.repeat(8_000);
const VIDEO = '{"@type":"VideoObject","contentUrl":"№","name":{"@id":"x"},"thumbnail":{"@id":"x"}},';

export const known = {
  scripts: [
    ['var y = "a.htm"; f§', ['(y)']],
    ['var y = "a.htm"; f§', ['()'], ['(y)']],
    ['var y = "a.htm"; x = {"§]}', ['aB', '":['], ['y,']],
    ['var y = "a.htm"; x = {"§]}', ['a"+"', '":['], ['"№.htm",']],
    ['var y = "a.htm"; function §}', ['a', '(){'], ['g();']],
    ['var y = "a.htm"; §', ['a№(b№(c№(d№(e№(y)))));']],
    ['location = §', [`"<a onclick='${'&quot;<a href=a &quot;+y+'.repeat(20)}' "${'+y+""'.repeat(400)};`]],
  ],
  feeds: [
    [`<rss xml:base="/${LONG}/">§`, ['<item><link>№</link></item>']],
    [`<rss xml:base="/${LONG.slice(6_100)}/">§`, ['<link rel="next" href="№"/>']],
    [`<rss xml:base="/${LONG.slice(6_100)}/">§`, ['<a xml:base="b"/>']],
  ],
  sitemaps: [
    ['§', ['\u2028']],
    [`<urlset xml:base="/${LONG}/">§`, ['<url><loc>№</loc></url>']],
  ],
  'heads of replies': [
    ['HTTP/1.1 200 OK\r\nA: §b\r\n\r\n', ['\r']],
    ['HTTP/1.1 100 §', ['\r']],
    ['HTTP/1.1 200 OK§\r\n\r\n', ['\n', 'a'], [' ']],
  ],
  'robots.txt': [
    ['User-agent: *\nDisallow: /§', ['*']],
    ['User-agent: *\nDisallow: /§', ['*a']],
    ['User-agent: *§', ['\nDisallow: /*a*1*a*1*a*1*a*1*a*1*a*1*№']],
  ],
  'rich markup': [
    ['<script type="application/ld+json">[{"@id":"x","@value":"§{}]</script>', ['&amp; ', '"},'], [VIDEO]],
    ['<script type="application/ld+json">[§{}]</script>', ['{},']],
    ['§', [`<script type="application/ld+json">[${'{},'.repeat(1_000)}{}]</script>`]],
    ['<meta name="description" content="§', ['a  ', '">'], ['<video src=№>']],
  ],
};
