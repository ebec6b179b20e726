// What the names in a script say about the addresses that they are given.

const WINDOW = '(?:window|document|self|top|parent|opener|frames|contentWindow)';
const LOCATION = new RegExp(String.raw`(?:^|\.)location\.href$|(?:^|\.)${WINDOW}\.(?:\w+\.)?location$|^document\.URL$`);
const NAVIGATION = new RegExp(
  String.raw`(?:^|\.)(?:location\.(?:replace|assign)|${WINDOW}\.(?:open|navigate)|showMod(?:al|eless)Dialog)$`,
);
const anyOf = (words: string) => new RegExp(`(?:^| )(?:${words.replaceAll(' ', '|')})(?: |$)`);
const REQUEST_WORDS = anyOf(
  'ajax\\w* \\w*ajax xhr\\w* xml\\w* fetch axios https? request req beacon ping track\\w* \\w*tracker gaq paq ga gtag fbq ym ' +
    'analytics api endpoint rpc json jsonp socket worker require import define include template tpl cookie',
);
// These are also what a menu or a window may be about, as in serviceMenu and openImageWindow.
const DOUBTFUL_WORDS = anyOf(
  'post put patch delete del remove send submit save vote like update updater log stat stats counter source src action ' +
    'form upload img image script callback service handler poll autocomplete suggest layer get load init',
);
// These certainly fetch when they are the whole name of a method, as in $.get.
const FETCHING_METHOD = /(?:^|\.)(?:get|load|post|head|getScript)$/;
const REQUEST =
  /(?:^|\.)(?:ajax|fetch|post|getJSON|send|sendBeacon|submit|XMLHttpRequest|Request|__doPostBack)$|^(?:\$|jQuery|axios)\.get$|\(\)\.load$/;
const TEXT_METHOD =
  /(?:^|\.)(?:indexOf|lastIndexOf|includes|startsWith|endsWith|match|test|search|split|join|concat|replace|replaceAll|RegExp|alert|Error|querySelector|querySelectorAll|setItem|getItem|pushState|replaceState|setAttribute|attr|prop|resolve|route|when|use)$/;
const MENU_WORDS =
  /menu|nav(?!igator)|popup|link|jump|goto|redirect|(?:show|change|view) page|(?:^| )(?:pop\w*|open\w*|\w*win|\w*window|go|fld|lnk|frames?|fenster|fenetre|ventana|finestra|abrir|abre|ouvrir|apri|ir)(?: |$)/;
const LIST_WORDS = anyOf('items? pages? tree node tabs? add array');

const wordsOf = (name: string) =>
  name
    .replace(/^window\./, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();

/** Assigning to this name loads a page. */
export const isLocation = (name: string): boolean => LOCATION.test(name);

/** A bare `location`, or that of an unknown object, may be a place on a map. */
export const mayBeLocation = (name: string): boolean => /(?:^|\.)location(?:\.href|\.pathname)?$/.test(name);

/** Calling this loads its first argument as a page. */
export const isNavigation = (name: string): boolean => NAVIGATION.test(name);

/**
 * What this function, variable or property is given is sent a request that is no visit. A static page changes nothing
 * when it is fetched, so it gets the benefit of the doubt.
 */
export function isEndpointName(name: string, isStatic = false): boolean {
  const words = wordsOf(name);
  if (FETCHING_METHOD.test(name) || REQUEST_WORDS.test(words)) return true;
  return DOUBTFUL_WORDS.test(words) && !(isStatic && (isMenuName(name) || isListName(name)));
}

/** This function compares, cuts or stores a text. */
export const isTextMethod = (name: string): boolean => TEXT_METHOD.test(name);

/** Named like a menu, or like a function that opens pages. */
export const isMenuName = (name: string): boolean => MENU_WORDS.test(wordsOf(name));

/** Named like a list that may be a menu, or just as well a shopping cart. */
export const isListName = (name: string): boolean => LIST_WORDS.test(wordsOf(name));

/** Calling this certainly sends a request. */
export const isRequest = (name: string): boolean => REQUEST.test(name);
