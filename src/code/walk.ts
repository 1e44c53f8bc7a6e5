import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { UserError } from "../system/errors.ts";
import { onPath } from "./source.ts";

const NEVER_ENTERED = new Set([".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__"]);
const MOST_FILES = 500_000;

/** Is told of each folder and file of rules before it is read. While none of them changes, nor does the walk. */
type Watch = (path: string) => void;

/**
 * The regular files under `folder` that git would not ignore, as relative paths with "/", in order.
 * Symbolic links are not followed, so the walk can neither loop nor leave the folder.
 */
export function walkFiles(folder: string, watch: Watch = () => {}): string[] {
  const root = onPath(folder, () => realpathSync(folder));
  const top = repositoryTop(root);
  const base = top === root ? "" : `${relative(top, root).replaceAll(sep, "/")}/`;
  const files: string[] = [];

  const visit = (prefix: string, entries: Dirent[], outer: Ignore | undefined): void => {
    const hasRules = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const rules = hasRules ? withRules(outer, join(root, prefix, ".gitignore"), base + prefix, watch) : outer;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = prefix + entry.name;
      if (NEVER_ENTERED.has(entry.name)) continue;
      if (entry.isDirectory()) {
        if (!rules?.ignores(`${base}${path}/`)) visit(`${path}/`, entriesOf(join(root, path), watch), rules);
      } else if (entry.isFile() && !rules?.ignores(base + path) && files.push(path) > MOST_FILES) {
        throw new UserError(`${folder} holds more than ${MOST_FILES} files: name a folder inside it`);
      }
    }
  };
  watch(root);
  const entries = onPath(folder, () => readdirSync(root, { withFileTypes: true }));
  visit("", entries, rulesAbove(top, base, watch));
  return files;
}

/** A folder that cannot be read has no files to offer. */
function entriesOf(folder: string, watch: Watch): Dirent[] {
  watch(folder);
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function repositoryTop(root: string): string {
  for (let at = root; ; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
    if (at === dirname(at)) return root;
  }
}

/** The user's, the repository's and the parent folders' rules. A folder asked for by name is never ignored. */
function rulesAbove(top: string, base: string, watch: Watch): Ignore | undefined {
  let rules = withRules(
    undefined,
    join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore"),
    "",
    watch,
  );
  rules = withRules(rules, join(top, ".git/info/exclude"), "", watch);
  let prefix = "";
  for (const name of base.split("/").slice(0, -1)) {
    rules = withRules(rules, join(top, prefix, ".gitignore"), prefix, watch);
    prefix += `${name}/`;
  }
  return base && rules?.ignores(base) ? undefined : rules;
}

/** Adds a file's patterns, restated from the repository's top so that deeper ones can overrule outer ones. */
function withRules(outer: Ignore | undefined, file: string, prefix: string, watch: Watch): Ignore | undefined {
  watch(file);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file));
  } catch {
    return outer;
  }
  const folder = prefix.replace(/[\\*?[\]]/g, "\\$&");
  const patterns = text.split(/\r?\n/).flatMap((line) => {
    const [, negation, pattern] = /^(!?)(.*)/.exec(line) ?? [];
    if (!pattern.trim() || line.startsWith("#")) return [];
    if (!prefix) return [line];
    const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
    return [`${negation}/${folder}${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`];
  });
  return ignore({ ignorecase: false, allowRelativePaths: true })
    .add(outer ?? [])
    .add(patterns);
}
