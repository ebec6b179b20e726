import { type Body, type Scope, type Use, type Value, walkScript } from './script-context.js';
import { isEndpointName, isLocation, isNavigation, isRequest, mayBeLocation } from './script-names.js';

// A minifier reuses short names in every function, so in a large file they say nothing about one another.
const SMALL_SCRIPT_LENGTH = 20_000;
const MAX_RECEIVERS = 12;
// Several times what a megabyte of minified library has.
const MAX_DEPENDENCIES = 100_000;

/** What a whole script shows about its own functions and variables, each known by the last part of its name. */
export interface Usage {
  /** Functions that load a page, and variables that are loaded as one. */
  visiting: Set<string>;
  /** Functions that send a request, and variables that reach one or are only the start of an address. */
  sending: Set<string>;
  /** Functions that ask "are you sure?", and so lead to an action. */
  confirming: Set<Body['id']>;
}

export const lastName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** The value is assigned to the location, or is what a window is opened with. */
export function isVisited({ target, scope, position }: Value): boolean {
  return target ? isLocation(target) : position === 0 && isNavigation(scope.name);
}

/** The names of what a value is handed to, from the inside out, as far as its statement goes. */
export function receivers({ target, scope }: Value): string[] {
  const names = [target];
  for (let at: Scope | undefined = scope; at && at.kind !== 'block' && names.length < MAX_RECEIVERS; at = at.parent) {
    names.push(at.name, at.holder);
  }
  return names.filter(Boolean);
}

export function isSent(value: Value, isStatic = false): boolean {
  // XMLHttpRequest's open takes the address second.
  if (value.position === 1 && lastName(value.scope.name) === 'open') return true;
  return receivers(value).some((name) => isEndpointName(name, isStatic));
}

/** Learns how a script uses its functions, and those of its variables that `holders` names. */
export function readUsage(code: string, holders: ReadonlySet<string>): Usage {
  const usage: Usage = { visiting: new Set(), sending: new Set(), confirming: new Set() };
  // For each name, the names that are unsafe if it is: a function's callers, and the variables that it is given.
  const dependents = new Map<string, Set<string>>();
  let dependencies = 0;

  function depend(name: string, dependent: string): void {
    if (!dependent || dependencies > MAX_DEPENDENCIES) return;
    const known = dependents.get(lastName(name)) ?? new Set<string>();
    if (known.size < known.add(lastName(dependent)).size) dependencies++;
    dependents.set(lastName(name), known);
  }

  function noteVisit(name: string): void {
    if (name.length > 2 || code.length < SMALL_SCRIPT_LENGTH) usage.visiting.add(name);
  }

  function variable(value: Value): void {
    const name = lastName(value.text);
    if (!holders.has(name)) return;
    if (!isVisited(value) && !mayBeLocation(value.target)) {
      if (isSent(value)) usage.sending.add(name);
      else for (const receiver of receivers(value)) depend(receiver, name);
    } else if (value.isWhole) noteVisit(name);
    else usage.sending.add(name);
  }

  function use(name: string, how: Use, { body }: Scope): void {
    const isCall = how === 'call';
    if (how === 'append') usage.sending.add(lastName(name));
    else if (isCall ? isNavigation(name) : mayBeLocation(name)) noteVisit(lastName(body.name));
    else if (isCall && lastName(name) === 'confirm') {
      usage.confirming.add(body.id);
      usage.sending.add(lastName(body.name));
    } else if (isCall ? isRequest(name) : name.endsWith('.action')) usage.sending.add(lastName(body.name));
    else if (isCall) depend(name, body.name);
  }

  walkScript(code, { variable, use });
  // Where a variable goes is no longer known, so none is taken to be safe.
  if (dependencies > MAX_DEPENDENCIES) for (const name of holders) usage.sending.add(name);
  usage.sending.delete('');
  // A Set's iterator also visits what is added on the way.
  for (const name of usage.sending) for (const dependent of dependents.get(name) ?? []) usage.sending.add(dependent);
  return usage;
}
