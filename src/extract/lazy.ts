import { nameCode, type TagScanner } from './tags.js';

/** Each script that loads pictures lazily has an attribute of its own for the real address, so the value has to tell. */

const STANDARD = new Set(
  'align alt border class data decoding height id loading media name poster sizes src srcset style title type usemap value width'
    .split(' ')
    .map((name) => nameCode(name)),
);
const SOURCE_NAME = /src|lazy|original$|defer/;
const BACKGROUND_NAME = /bg|background/;
/** Another picture than the one that is shown. */
const OTHER_NAME = /^on|hover|over$|error|fallback|placeholder|thumb|low|blur|lqip|small|medium/;
const PICTURE_FILE = /^[^\s"'<>{}]+\.(?:png|jpe?g|gif|webp|avif|svg|bmp|jxl)(?:[?&]\S*)?(?:\s+[\d.]+[wx]\b.*)?$/is;
const ADDRESS = /^(?!data:|blob:)[^\s"'<>{}/?]*(?:[/?]|\.[a-z]\w{1,3}$)/i;

export interface LazyAddress {
  /** An address, or several as in a `srcset`. */
  value: string;
  isSet: boolean;
  /** The attribute's name says that it takes the place of `src`. */
  replaces: boolean;
}

function addressesAmong(attributes: [name: string, value: string][]): LazyAddress[] {
  return attributes.flatMap(([name, value]) => {
    const replaces = SOURCE_NAME.test(name);
    const isPicture = PICTURE_FILE.test(value.trim()) || (replaces && ADDRESS.test(value.trim()));
    return isPicture && !OTHER_NAME.test(name) ? { value, isSet: name.endsWith('set'), replaces } : [];
  });
}

/** Those of the open `img` or `source`. */
export const lazyPictures = (scanner: TagScanner): LazyAddress[] => addressesAmong(scanner.attributesBut(STANDARD));

/** Those of any other element. */
export const lazyBackgrounds = (scanner: TagScanner): LazyAddress[] =>
  addressesAmong(scanner.extensions().filter(([name]) => BACKGROUND_NAME.test(name)));
