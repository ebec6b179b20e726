// What the names in a script say about the addresses that they are given.

const WINDOW = '(?:window|document|self|top|parent|opener|frames|contentWindow)';
const LOCATION = new RegExp(String.raw`(?:^|\.)location\.href$|(?:^|\.)${WINDOW}\.(?:\w+\.)?location$|^document\.URL$`);
const NAVIGATION = new RegExp(
  String.raw`(?:^|\.)(?:location\.(?:replace|assign)|${WINDOW}\.(?:open|navigate)|showMod(?:al|eless)Dialog)$`,
);
const anyOf = (words: string) => new RegExp(`(?:^| )(?:${words.replaceAll(' ', '|')})(?: |$)`);
const ENDPOINT_WORDS = anyOf(
  'ajax\\w* \\w*ajax xhr\\w* xml\\w* fetch axios https? request req post put patch delete del remove send submit save vote ' +
    'update updater beacon ping track\\w* \\w*tracker gaq paq ga gtag fbq ym analytics log stat stats counter api endpoint ' +
    'rpc json jsonp socket worker source src action form upload img image script require import define include ' +
    'template tpl callback service handler poll autocomplete suggest cookie layer',
);
// These fetch when they are the whole name of a method, as in $.get, but not in loadPage or getLink.
const FETCHING_METHOD = /(?:^|\.)(?:get|load|head|getScript)$/;
const REQUEST =
  /(?:^|\.)(?:ajax|fetch|post|getJSON|send|sendBeacon|submit|XMLHttpRequest|Request|__doPostBack)$|^(?:\$|jQuery|axios)\.get$|\(\)\.load$/;
const TEXT_METHOD =
  /(?:^|\.)(?:indexOf|lastIndexOf|includes|startsWith|endsWith|match|test|search|split|join|concat|replace|replaceAll|RegExp|alert|Error|querySelector|querySelectorAll|setItem|getItem|pushState|replaceState|setAttribute|attr|prop|resolve|route|when|use)$/;
const MENU_WORDS =
  /menu|nav|popup|link|jump|goto|redirect|(?:^| )(?:items?|pop\w*|open\w*|\w*win|\w*window|go|pages?|tree|node|fld|lnk|tabs?|frames?|fenster|fenetre|ventana|finestra|abrir|abre|ouvrir|apri|ir)(?: |$)/;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();

/** Assigning to this name loads a page. */
export const isLocation = (name: string): boolean => LOCATION.test(name);

/** A bare `location`, or that of an unknown object, may be a place on a map. */
export const mayBeLocation = (name: string): boolean => /(?:^|\.)location(?:\.href|\.pathname)?$/.test(name);

/** Calling this loads its first argument as a page. */
export const isNavigation = (name: string): boolean => NAVIGATION.test(name);

/** What this function, variable or property is given is sent a request that is no visit. */
export function isEndpointName(name: string): boolean {
  return FETCHING_METHOD.test(name) || ENDPOINT_WORDS.test(wordsOf(name));
}

/** This function compares, cuts or stores a text. */
export const isTextMethod = (name: string): boolean => TEXT_METHOD.test(name);

/** Named like a menu, or like a function that opens pages. */
export const isMenuName = (name: string): boolean => MENU_WORDS.test(wordsOf(name));

/** Calling this certainly sends a request. */
export const isRequest = (name: string): boolean => REQUEST.test(name);
