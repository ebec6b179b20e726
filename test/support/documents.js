import { randomBytes } from 'node:crypto';
import { deflateSync } from 'node:zlib';

const letters = (count) => [...randomBytes(count)].map((byte) => String.fromCharCode(65 + (byte % 26))).join('');

/** A PDF as a script makes it: with new dates, ids and font names, and offsets that follow their lengths. */
export function freshPdf(text) {
  const [made, font] = [`D:2024${Math.floor(Math.random() * 1e10)}Z`, `${letters(6)}+Sans`];
  const stream = (entries, bytes) => `<< ${entries} /Length ${bytes.length} >>\nstream\n${bytes}\nendstream`;
  const objects = [
    stream('', `BT (${text}) Tj ET`),
    `<< /BaseFont /${font} >>`,
    stream('/Subtype /Type1C', font),
    stream('/Type /Metadata', `<xmp:CreateDate>${made}</xmp:CreateDate>`),
    stream('/Type /ObjStm /Filter /FlateDecode', deflateSync(`<< /ModDate (${made}) >>`).toString('latin1')),
    `<< /Producer (Maker) /CreationDate (${made}) >>`,
  ];
  const body = `%PDF-1.5\n${objects.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join('')}`;
  const table = objects.map((object) => `${`${body.indexOf(object)}`.padStart(10, '0')} 00000 n \n`).join('');
  const end = `xref\n0 6\n${table}trailer\n<< /ID [<${letters(32)}> <${letters(32)}>] >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + end, 'latin1');
}

/** The directory of a ZIP file whose parts have these checksums, after bytes that differ each time. */
export function freshZip(checksums) {
  const start = Buffer.concat([Buffer.from('PK\x03\x04'), randomBytes(600)]);
  const entries = Object.entries(checksums).map(([name, checksum]) => {
    const entry = Buffer.alloc(46, 0);
    entry.write('PK\x01\x02');
    entry.writeUInt32LE(Math.floor(Math.random() * 2 ** 32), 12);
    entry.writeUInt32LE(checksum, 16);
    entry.writeUInt16LE(name.length, 28);
    return Buffer.concat([entry, Buffer.from(name)]);
  });
  const end = Buffer.alloc(22, 0);
  end.write('PK\x05\x06');
  end.writeUInt32LE(start.length, 16);
  return Buffer.concat([start, ...entries, end]);
}
