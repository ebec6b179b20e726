import { unescape as percentDecode } from 'node:querystring';

/** Knows PDFs and office files by their names and their bytes. */

export const DOCUMENT_NAME = /\.(?:pdf|rtf|(?:do[ct]|xl[st]|p[po]t|pps)[xm]?|xlsb|od[tspg]|sx[wci])$/i;
/** A download script's extension, or none: the name says nothing of the file. */
const SILENT_NAME = /(?:^|\/)[^./]*$|\.(?:php\d?|as[hp]x?|axd|jspx?|cfm|cgi|pl|py|do|action|dll|bin|html?)$/i;
const OWN_SIGNATURE = /^(?:%PDF-|\{\\rtf)/;
const ZIP = 'PK\x03\x04';
/** The container of .doc, .xls and .ppt, whose table of contents may stand at its end. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';
const OFFICE_ENTRY =
  /mimetypeapplication\/vnd\.(?:oasis\.opendocument|sun\.xml)|(?:word|xl|ppt)\/(?:_rels\/)?(?:document|workbook|presentation)\w*\.xml/;

/** The file's name in a Content-Disposition header. */
export function fileNameIn(disposition: string | undefined): string | undefined {
  if (disposition === undefined) return undefined;
  const match =
    /\bfilename\*\s*=\s*"?[\w-]*'[\w-]*'([^;"]+)/i.exec(disposition) ??
    /\bfilename\s*=\s*(?:"([^"]+)|'?([^;]*[^;']))/i.exec(disposition);
  return match ? percentDecode(match[1] ?? match[2] ?? '').trim() : undefined;
}

/** Whether the bytes are a document's. Undefined for an archive whose entries, as far as they go, do not tell. */
export function hasDocumentBytes(name: string, bytes: Buffer): boolean | undefined {
  const start = bytes.toString('latin1', 0, COMPOUND_FILE.length);
  if (OWN_SIGNATURE.test(start)) return true;
  if (start !== COMPOUND_FILE && !start.startsWith(ZIP)) return false;
  if (DOCUMENT_NAME.test(name)) return true;
  // Installers and mail are compound files too, and an archive may hold a document.
  if (!SILENT_NAME.test(name)) return false;
  return start === COMPOUND_FILE || OFFICE_ENTRY.test(bytes.toString('latin1')) || undefined;
}
