// Turns the many ways to write a qualified name into its parts, and finds the definitions that they stand for.

/** A definition as far as matching needs it. */
export interface Named {
  qualifiedName: string;
  /** The folders, file and declared package that hold it. Only asked for when a name has qualifiers left over. */
  scope(): string[];
}

const DECLARING_WORDS =
  /^(?:(?:export|default|public|private|static|async|pub|local|func|function|fn|fun|defp?|class|struct|enum|trait|interface|type|impl|const|let|va[lr]) +)+(?=\S)/;
/** Words for "here" and "any instance", which name no definition. */
const PLACEHOLDERS = /^(?:self|Self|\$?this|cls|crate|super|prototype|Companion)$/;
const MOST_NESTED_BRACKETS = 8;

/** Splits at `.`, `::`, `:`, `#`, `->` and `\`. A private member such as `Cart.#total` keeps its sign. */
function split(name: string): string[] {
  return name.split(/::|->|[.\\]|(?<=\w)[#:](?=\S)/).filter(Boolean);
}

function withoutBrackets(name: string): string {
  let text = name;
  for (let depth = 0; depth < MOST_NESTED_BRACKETS; depth++) text = text.replace(/(?:::)?<[^<>]*>|\[[^[\]]*\]/g, "");
  return text;
}

/** The name as languages, stack traces and outlines decorate it, without the decoration. */
function undecorated(name: string): string[] {
  const bare = name
    .replace(DECLARING_WORDS, "")
    // Rust's `<Cart as Display>::fmt`.
    .replace(/^<&?([\w:]+).* as .*>::/, "$1::")
    // Go's receivers: `(*Server).Close` and `(s *Server) Close`.
    .replace(/(?<=^|\.)\((?:\w+ )?\*?([\p{L}\p{N}_.]+)(?:\[.*?\])?\)[. ]/u, "$1.")
    // Java's constructors in a stack trace.
    .replace(/(\w+)\.<init>/, "$1.$1");
  const path = withoutBrackets(bare.replace(/(?<=.)\(.*/s, ""))
    // Elixir's arity, and the closures of Go and Rust, which have no name of their own.
    .replace(/\/\d+$|(?:\.func\d+(?:\.\d+)*|(?:::\{\{closure\}\})+)$/, "")
    // Of Go's `net/http.Get`, code says only `http.Get`.
    .replace(/^.*\/(?=[\w-]+\.)/, "")
    // The JVM's nested classes, and Scala's objects.
    .replace(/(?<=\w)\$(?=[A-Z.])/g, ".");
  const parts = split(path.trim());
  return parts.filter((part, index) => index === parts.length - 1 || !PLACEHOLDERS.test(part));
}

/** What a name may stand for, as lists of parts: first as it is written, since a heading or a test may be so named. */
export function readingsOf(name: string): string[][] {
  const [written, bare] = [split(name.trim()), undecorated(name.trim())];
  return (written.join(".") === bare.join(".") ? [written] : [written, bare]).filter((parts) => parts.length);
}

function endsWith(list: readonly string[], end: readonly string[]): boolean {
  return end.length <= list.length && end.every((part, index) => part === list[list.length - end.length + index]);
}

function holdsInOrder(list: readonly string[], parts: readonly string[]): boolean {
  let found = 0;
  for (const part of list) if (part === parts[found]) found++;
  return found >= parts.length;
}

/** Rust writes the folder `serde-json` as `serde_json`. */
const looseScope = (parts: readonly string[]): string[] => parts.map((part) => part.replaceAll("-", "_"));

type Test = (wanted: string[], own: string[], scope: () => string[]) => boolean;

/** `Server.Close` for a method of that type. */
const byOwners: Test = (wanted, own) => endsWith(own, wanted);
/** `http.Serve` for the function in that package, and not for the method `Server.Serve`. */
const byPackage: Test = (wanted, own, scope) =>
  endsWith(wanted, own) && holdsInOrder(looseScope(scope()), looseScope(wanted.slice(0, -own.length)));
/** `cart.total` for a method in cart.py, whose class was left out. */
const byAnyQualifier: Test = (wanted, own, scope) =>
  own.at(-1) === wanted.at(-1) && holdsInOrder(looseScope([...scope(), ...own]), looseScope(wanted));

const asWritten = (text: string): string => text;
const inLowerCase = (text: string): string => text.toLowerCase();

/** From the strictest on. Letter case counts unless nothing matches with it. */
const ATTEMPTS: [Test, fold: (text: string) => string][] = [
  [byOwners, asWritten],
  [byPackage, asWritten],
  [byOwners, inLowerCase],
  [byPackage, inLowerCase],
  [byAnyQualifier, inLowerCase],
];

/** The definitions that a name stands for, by the first attempt that finds any. */
export function matching<Item extends Named>(name: string, all: readonly Item[]): Item[] {
  const readings = readingsOf(name);
  for (const [test, fold] of ATTEMPTS) {
    for (const wanted of readings.map((parts) => parts.map(fold))) {
      const matches = all.filter((item) => test(wanted, split(fold(item.qualifiedName)), () => item.scope().map(fold)));
      if (matches.length) return matches;
    }
  }
  return [];
}
