import { resolve } from 'node:path';
import StreamZip from 'node-stream-zip';
import { check } from '../../config/check.js';
import { CrawlmapError } from '../../errors.js';
import { type Bytes, isGzipFault, unpack } from '../../validate/content.js';
import { Fatal, type Located, quote } from '../../validate/findings.js';
import { validateSchema } from '../../validate/options.js';
import { Sources } from '../../validate/sources.js';
import type { Settings } from '../options.js';
import { Part, type Reader, refusal, type Sink } from './part.js';
import { isAboutAddresses, type Row, readTable } from './table.js';
import { decoded, readerFor } from './text.js';
import { sharedStrings, sheetRows } from './workbook.js';

const FORMATS = 'an access log (common, combined or IIS), a sitemap, or a list or table of URLs';
const SAVE_AS = 'Save it as CSV in UTF-8, or as .xlsx';
const SHEET = /^xl\/worksheets\/[^/]+\.xml$/;
const STRINGS = 'xl/sharedStrings.xml';

type Found = 'read' | 'empty' | 'zip' | 'binary' | 'other';

/** Reads the files that the user names, whatever their format, and hands their addresses to a sink. */
export class Files {
  readonly parts: Part[] = [];
  readonly #sink: Sink;
  readonly #settings: Partial<Settings>;
  readonly #isOnSite: (url: URL) => boolean;

  constructor(sink: Sink, settings: Partial<Settings>, isOnSite: (url: URL) => boolean) {
    this.#sink = sink;
    this.#settings = settings;
    this.#isOnSite = isOnSite;
  }

  /** A name is a path, an address, or `-` for standard input. A file that is named twice counts once. */
  async read(names: string[]): Promise<void> {
    const { fetchShards, timeout, proxy, userAgent, insecure, signal } = this.#settings;
    const transport = { ...check(validateSchema, { fetchShards, timeout, proxy, userAgent, insecure }), signal };
    for (const given of new Map(names.map((name) => [resolve(name), name])).values()) {
      const sources = new Sources(given, transport);
      try {
        const { name, address, bytes } =
          given === '-' ? { name: 'standard input', address: undefined, bytes: process.stdin } : await sources.first();
        const shards = await this.#readFile(name, bytes, given !== '-' && !address);
        for (const shard of shards) await this.#readShard(sources, name, address, shard);
      } finally {
        await sources.remote.close();
      }
    }
  }

  /** Returns the shards, if it is an index. */
  async #readFile(name: string, bytes: Bytes, isOnDisk: boolean): Promise<Located[]> {
    const shards: Located[] = [];
    const found = await this.#readText(name, bytes, false, shards);
    if (found === 'empty') this.parts.push(new Part(name, this.#sink));
    if (found === 'zip' && !isOnDisk) throw refusal(name, undefined, 'a zip file must be given by its path');
    if (found === 'zip') await this.#readZip(name);
    if (found === 'binary') throw refusal(name, 1, `it is not text, gzip or zip. ${SAVE_AS}`);
    if (found === 'other') throw refusal(name, 1, `it names no URL in a form that is known. Give ${FORMATS}`);
    return shards;
  }

  /** The index is anybody's, so it may lead only to its own host and to the site. */
  async #readShard(sources: Sources, index: string, home: URL | undefined, { text, line }: Located): Promise<void> {
    const url = URL.parse(text, home?.href ?? 'http://index.invalid/');
    const mayRequest = url !== null && (url.origin === home?.origin || this.#isOnSite(url));
    const shard = url ? await sources.shard(url, mayRequest) : 'it is no URL';
    if (typeof shard === 'string') throw refusal(index, line, `the shard ${quote(text)} cannot be had: ${shard}`);
    const [nested] = await this.#readFile(shard.name, shard.bytes, false);
    if (nested) throw refusal(index, line, `${quote(text)} is an index too. Give it as a file of its own`);
  }

  async #readText(name: string, bytes: Bytes, isMember: boolean, shards: Located[] = []): Promise<Found> {
    const { hitsColumn, signal } = this.#settings;
    const part = new Part(name, this.#sink);
    let reader: Reader<string> | undefined;
    try {
      for await (const text of decoded((await unpack(bytes)).chunks)) {
        signal?.throwIfAborted();
        if (!reader && text.startsWith('PK\x03\x04')) return 'zip';
        if (!reader && text.trim() === '') continue;
        reader ??= readerFor(part, text, { hitsColumn, isMember, shards });
        if (!reader) return text.includes('\0') ? 'binary' : 'other';
        reader.write(text);
      }
      reader?.end();
    } catch (error) {
      if (error instanceof Fatal) throw part.refusal(error.line, error.message, error);
      if (isGzipFault(error)) throw part.refusal(undefined, 'the packed data is damaged or cut short', error);
      throw error;
    }
    if (reader) this.parts.push(part);
    return reader ? 'read' : 'empty';
  }

  /** Of a download with many tables, or a workbook with many sheets, those that name addresses are read. */
  async #readZip(file: string): Promise<void> {
    const before = this.parts.length;
    // No entry is written to disk, so its name can do no harm.
    const zip = new StreamZip.async({ file, skipEntryNameValidation: true });
    const open = async (name: string): Promise<AsyncIterable<Buffer>> =>
      (await zip.stream(name)) as AsyncIterable<Buffer>;
    try {
      const names = Object.values(await zip.entries()).flatMap(({ name, isFile }) => (isFile ? name : []));
      const sheets = names.filter((name) => SHEET.test(name));
      const strings = names.includes(STRINGS) ? await sharedStrings(decoded(await open(STRINGS))) : [];
      for (const name of sheets)
        await this.#readSheet(`${file}/${name}`, sheetRows(decoded(await open(name)), strings));
      for (const name of sheets.length > 0 ? [] : names)
        await this.#readText(`${file}/${name}`, await open(name), true);
    } catch (error) {
      if (error instanceof CrawlmapError || this.#settings.signal?.aborted) throw error;
      throw refusal(file, undefined, `the zip file is damaged or locked (${(error as Error).message})`, error);
    } finally {
      await zip.close().catch(() => {});
    }
    if (this.parts.length === before) throw refusal(file, undefined, `nothing in it is ${FORMATS}. ${SAVE_AS}`);
  }

  async #readSheet(name: string, batches: AsyncIterable<Row[]>): Promise<void> {
    const part = new Part(name, this.#sink);
    let table: Reader<Row[]> | undefined;
    for await (const rows of batches) {
      this.#settings.signal?.throwIfAborted();
      if (!table && !isAboutAddresses(rows)) return;
      table ??= readTable(part, this.#settings.hitsColumn);
      table.write(rows);
    }
    if (table) this.parts.push(part);
  }
}
