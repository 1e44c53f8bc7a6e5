import { readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { BunPlugin } from "bun";
import { ROOT } from "./paths.ts";

const NAMED_IMPORT = /^import \{([^}]+)\} from "(\.[^"]*\/index\.ts)";/gm;
const RE_EXPORT = /^export (?:\*|\{([^}]+)\}) from "(\.[^"]+)";/gm;

const transpiler = new Bun.Transpiler({ loader: "ts" });
const originsByFile = new Map<string, Map<string, string>>();

const specifiersIn = (list: string): string[] => list.split(",").flatMap((entry) => entry.trim() || []);

/** For each value that a module exports, the file that defines it under that name. */
function originsOf(path: string): Map<string, string> {
  const known = originsByFile.get(path);
  if (known) return known;
  const source = readFileSync(path, "utf8");
  const origins = new Map(transpiler.scan(source).exports.map((name) => [name, path]));
  originsByFile.set(path, origins);
  for (const [, list, from] of source.matchAll(RE_EXPORT)) {
    for (const [name, origin] of originsOf(resolve(dirname(path), from))) {
      if (list ? specifiersIn(list).includes(name) : !origins.has(name)) origins.set(name, origin);
    }
  }
  return origins;
}

/** One import for each name, on as many lines as before. */
function redirected(statement: string, list: string, entry: string): string {
  const imports = specifiersIn(list).map((specifier) => {
    if (specifier.startsWith("type ")) return `import type { ${specifier.slice(5)} } from ${JSON.stringify(entry)};`;
    return `import { ${specifier} } from ${JSON.stringify(originsOf(entry).get(specifier.split(" ")[0]) ?? entry)};`;
  });
  return imports.join(" ") + statement.replace(/[^\n]/g, "");
}

/**
 * Whatever an index.ts re-exports is evaluated as soon as one of its names is imported, so `tc pipe` would
 * start every library that any command uses. Import each name from the file that defines it instead.
 */
export const directImports: BunPlugin = {
  name: "direct-imports",
  setup(build) {
    const filter = new RegExp(`^${RegExp.escape(join(ROOT, "src") + sep)}.*\\.ts$`);
    build.onLoad({ filter }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(NAMED_IMPORT, (statement, list, from) =>
        redirected(statement, list, resolve(dirname(path), from)),
      ),
    }));
  },
};
