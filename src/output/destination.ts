/** The place that `--out` names. Names are plain file names. */
export interface Destination {
  /** An absolute path or an s3:// address, without a last slash. */
  readonly address: string;
  /** The whole file; undefined if there is none. */
  read(name: string): Promise<Buffer | undefined>;
  /** The file's SHA-256 in hex; undefined if there is none. */
  digestOf(name: string): Promise<string | undefined>;
  /** Replaces these files in this order, each all at once, from the local files at `path`. */
  put(files: { name: string; path: string; digest: string }[]): Promise<void>;
  remove(name: string): Promise<void>;
  close(): Promise<void>;
}
