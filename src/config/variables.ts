/** Secrets from the environment, written `${NAME}` in a config file. `$${` stands for `${` itself. */

export const VARIABLE = /(?<!\$)\$\{([A-Za-z_]\w*)\}/;

/** What looks like a variable and is none, such as a shell's `${NAME:-default}`. */
export const MALFORMED = /(?<!\$)\$\{(?![A-Za-z_]\w*\})/;

/** The options that may hold a variable anywhere. `url` may too, but only before its `@`. */
export const SECRET_OPTIONS = ['header', 'proxy', 'webhook', 'indexnowKey', 'indexnowUrl'] as const;

/** Replaces each variable by its value. As the user or password of an address it is escaped, so any password works. */
export function expand(text: string, lookUp: (name: string) => string, isAddress: boolean): string {
  const credentialsEnd = isAddress ? (/^(?:[^/?#]*\/\/)?[^/?#]*@/.exec(text)?.[0].length ?? 0) : 0;
  return text.replace(new RegExp(`\\$\\$\\{|${VARIABLE.source}`, 'g'), (_, name: string | undefined, at: number) => {
    if (name === undefined) return '${';
    // The colon stays, so that one variable can hold "user:password".
    return at < credentialsEnd ? encodeURIComponent(lookUp(name)).replaceAll('%3A', ':') : lookUp(name);
  });
}
