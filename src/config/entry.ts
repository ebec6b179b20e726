import { z } from 'zod';
import { CHANGE_FREQUENCIES, type ChangeFrequency, EXTENSION_LIMITS, URL_LENGTH } from '../protocol.js';
import { httpUrl } from './schema.js';

/** What a program may say of one URL. `null` leaves a field out. */
export interface EntryFields {
  lastmod?: Date | number | string | null | undefined;
  changefreq?: ChangeFrequency | null | undefined;
  /** From 0 to 1. */
  priority?: number | null | undefined;
  /** Whole addresses. */
  images?: readonly string[] | null | undefined;
  /** The page's versions in each language, its own among them. */
  alternates?: readonly { hreflang: string; href: string }[] | null | undefined;
}

/** A URL to list, with what else its entry is to say. */
export type UrlInput = string | ({ url: string } & EntryFields);

/** A page that a crawl is about to list. */
export interface Entry {
  url: string;
  title: string | null;
  lastmod: Date | null;
  /** Its own pictures, with `images: true`. */
  images: string[];
}

export interface EntryHooks {
  /** Whether to list a page. The guard counts a published page that it leaves out as lost. */
  filter?: ((entry: Entry) => boolean | Promise<boolean>) | undefined;
  /** Gives the fields to change in a page's entry, or null to leave the page out. */
  transform?: ((entry: Entry) => Transformed | Promise<Transformed>) | undefined;
}

type Transformed = (EntryFields & Partial<Pick<Entry, 'url' | 'title'>>) | null | undefined;

const address = httpUrl
  .refine((value) => !URL.parse(value)?.username && !URL.parse(value)?.password, 'must not hold a login')
  .overwrite((value) => URL.parse(value)?.href ?? value)
  .max(URL_LENGTH.max, `must have at most ${URL_LENGTH.max} characters`);
const share = 'must be a number from 0 to 1';
const { imagesPerUrl } = EXTENSION_LIMITS;

export const fieldsSchema = z.strictObject({
  changefreq: z.enum(CHANGE_FREQUENCIES, `must be one of ${CHANGE_FREQUENCIES.join(', ')}`).nullish(),
  priority: z.number(share).min(0, share).max(1, share).nullish(),
  images: z.array(address).max(imagesPerUrl, `must be at most ${imagesPerUrl}`).nullish(),
  alternates: z
    .array(
      z.strictObject({
        hreflang: z.string().regex(/^[a-z]{1,8}(?:-[a-z\d]{1,8})*$/i, 'must be a code such as de, en-GB or x-default'),
        href: address,
      }),
    )
    .nullish(),
});

/** An entry's fields, checked. One that is undefined was not given. */
export type Fields = z.output<typeof fieldsSchema> & { lastmod?: number | null | undefined };
