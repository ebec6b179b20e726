/** Ends the process with a usage error unless each of `names` is a key of `known`. */
export function requireKnown(names, known) {
  const unknown = names.filter((name) => !Object.hasOwn(known, name));
  if (unknown.length > 0) refuse(`Unknown name: ${unknown.join(', ')}. Choose from: ${Object.keys(known).join(', ')}`);
}

export function refuse(message) {
  console.error(message);
  process.exit(2);
}
