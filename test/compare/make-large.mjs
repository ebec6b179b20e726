// Writes a large input for `crawlmap compare` to stdout: node test/compare/make-large.mjs FORM LINES [DISTINCT]
import { once } from 'node:events';

const AGENT =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36';
const FORMS = {
  log: ['', (path) => `192.0.2.7 - - [02/Jan/2027:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5120 "-" "${AGENT}"\n`],
  iis: [
    '#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status\r\n',
    (path) => `2027-01-02 10:00:00 GET ${path.replace('?', ' ')} 192.0.2.7 ${AGENT.replaceAll(' ', '+')} 200\r\n`,
  ],
  list: ['', (path) => `${path}\n`],
  export: ['Page,Views,Users\n', (path) => `${path},"1,204",7\n`],
};

const [form, lines, distinct = lines] = process.argv.slice(2);
let text = FORMS[form][0];
for (let i = 0; i < Number(lines); i++) {
  const scattered = Math.imul(i % Number(distinct), 0x9e3779b1) >>> 0;
  text += FORMS[form][1](`/shop/item-${scattered.toString(36)}.php?page=${scattered % 97}`);
  if (text.length < 1e6) continue;
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  text = '';
}
process.stdout.write(text);
