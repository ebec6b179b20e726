import { TagRoles, type TagScanner } from './tags.js';

/** Each script that loads pictures lazily has an attribute of its own for the real address, so the value has to tell. */

const STANDARD = new TagRoles([
  [
    1,
    'align alt border class data decoding height id loading media name poster sizes src srcset style title type usemap value width',
  ],
]);
const SOURCE_NAME = /src|lazy|original$|defer/;
const BACKGROUND_NAME = /bg|background/;
const SPARE_NAME = /hover|\bover$|error|fallback|placeholder|thumb|\blow|blur|lqip|small|medium/;
/** The first address of a value, which is all of it or has a size behind it. */
const FIRST = /^[^\s"'<>{}]+(?=$|\s+[\d.]+[wx]\b)/;
const PICTURE_FILE = /\.(?:png|jpe?g|gif|webp|avif|svg|bmp|jxl)(?:$|[?&])/i;
const ADDRESS = /^(?!data:|blob:)[^"'<>{}/?]*(?:[/?]|\.[a-z]\w{1,3}$)/i;

export interface LazyAddress {
  /** An address, or several as in a `srcset`. */
  value: string;
  isSet: boolean;
  /** The attribute's name says that it takes the place of `src`. */
  replaces: boolean;
  /** It is not the picture that is shown, but a smaller one or one for another state. */
  isSpare: boolean;
}

function addressesAmong(attributes: [name: string, value: string][]): LazyAddress[] {
  return attributes.flatMap(([name, written]) => {
    const [value, replaces] = [written.trim(), SOURCE_NAME.test(name)];
    if (!PICTURE_FILE.test(FIRST.exec(value)?.[0] ?? '') && !(replaces && ADDRESS.test(value))) return [];
    return { value, isSet: name.endsWith('set'), replaces, isSpare: SPARE_NAME.test(name) };
  });
}

/** Those of the open `img` or `source`. */
export const lazyPictures = (scanner: TagScanner): LazyAddress[] => addressesAmong(scanner.attributesBut(STANDARD));

/** Those of any other element. */
export const lazyBackgrounds = (scanner: TagScanner): LazyAddress[] =>
  addressesAmong(scanner.extensions().filter(([name]) => BACKGROUND_NAME.test(name)));
