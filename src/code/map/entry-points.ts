// Where a project's programs and libraries start.
import { posix } from "node:path";
import { identifiersIn } from "../../kernel/search.ts";
import { isInName } from "../index/segment.ts";
import type { WordIndex } from "../index/word-index.ts";

const MOST_MANIFESTS = 20;
const MOST_FOLDER_ENTRIES = 2;
const MANIFEST = /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|Cargo\.toml|composer\.json)$/;
const CONVENTIONAL = /(?:^|\/)(?:main\.\w+|__main__\.py|lib\.rs|Program\.cs|manage\.py)$/;
/** These are entry points only in the topmost folders that have one, and not where every folder has one. */
const FOLDER_ENTRY = /(?:^|\/)(?:__init__\.py|index\.[cm]?[jt]sx?|init\.lua)$/;
/** package.json's `main`, `bin` and `exports` and Cargo's `path` name files; Python's scripts name modules. */
const DECLARED_FILES =
  /"(?:main|module|bin|exports)"\s*:\s*(?:"[^"]*"|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})|^path *=.*/gm;
const DECLARED_MODULES = /= *["']?([\w.]+):[\w.]+["']?,?$/gm;

export const depthOf = (path: string): number =>
  path.split("/").filter((part) => !/^(?:src|lib|cmd|bin)$/.test(part)).length;
const withoutExtension = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, "");

/** The files that a manifest names, without extensions. A built file stands for its source. */
function declaredIn(manifest: string, text: string): string[] {
  const files = (text.match(DECLARED_FILES) ?? []).flatMap((part) => part.match(/(?<=")[\w./-]+\.\w+(?=")/g) ?? []);
  const modules = Array.from(text.matchAll(DECLARED_MODULES), ([, module]) => module.replaceAll(".", "/"));
  return [...files.map(withoutExtension), ...modules]
    .map((path) => posix.normalize(path))
    .flatMap((path) => [path, `src/${path.replace(/^(?:dist|build|lib|out)\//, "")}`])
    .map((path) => posix.join(posix.dirname(manifest), path));
}

/** The surest and the topmost first. */
export function entryPointsOf(index: WordIndex, sources: readonly number[]): number[] {
  const byDepth = (a: number, b: number): number => depthOf(index.innerPath(a)) - depthOf(index.innerPath(b));
  const matching = (files: readonly number[], pattern: RegExp): number[] =>
    files.filter((file) => pattern.test(index.innerPath(file))).sort(byDepth);

  const own = Array.from({ length: index.count }, (_, file) => file).filter((file) =>
    /source|data/.test(index.role(file)),
  );
  const manifests = matching(own, MANIFEST).slice(0, MOST_MANIFESTS);
  const declared = new Set(manifests.flatMap((file) => declaredIn(index.innerPath(file), `${index.text(file) ?? ""}`)));
  const [{ files, postings }] = index.holdersOf([identifiersIn("main")[0].key]);
  // In a scripting language any helper script has a `main`.
  const withMain = files.filter((file, at) => isInName(postings[at]) && index.role(file) === "source");
  const folderEntries = matching(sources, FOLDER_ENTRY);
  const topmost = folderEntries.filter((file) => byDepth(file, folderEntries[0]) === 0);
  return [
    ...new Set([
      ...sources.filter((file) => declared.has(withoutExtension(index.innerPath(file)))).sort(byDepth),
      ...(topmost.length <= MOST_FOLDER_ENTRIES ? topmost : []),
      ...matching(sources, CONVENTIONAL),
      ...matching(
        withMain.sort((a, b) => a - b),
        /\.(?:c|cc|cpp|go|rs|java|kt|cs|swift|zig|dart)$/,
      ),
    ]),
  ];
}
