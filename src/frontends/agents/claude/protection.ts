// The guard answers before the client checks its rules, so an outline could show what they protect.
// Whatever leaves a doubt counts as protection: the Read then simply takes its usual course.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import ignore from "ignore";
import { projectOf } from "../../../system/files.ts";
import { type Layer, layersOf } from "./settings.ts";

/** Flags that bring rules or hooks which no file shows. */
const UNSEEN_RULES = /--(?:disallowed-?tools|(?:managed-)?settings|plugin-dir)\b/i;

function within(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside && !/^\.\.(?:[\\/]|$)/.test(inside) && !isAbsolute(inside) ? inside : undefined;
}

/** A rule's path is a gitignore pattern, anchored by how it starts. */
function matches(pattern: string, paths: string[], folders: string[]): boolean {
  const [, start = "", rest] = /^(\/\/|~\/|\.\/)?(.*)$/s.exec(pattern) as RegExpExecArray;
  if (rest.includes("../")) return true;
  const bases = start === "//" ? ["/"] : start === "~/" ? [homedir()] : [...folders, "/"];
  const rule = ignore().add(rest);
  const candidates = bases.flatMap((base) => [base, realpathSync(base)]);
  return paths.some((path) => candidates.some((base) => rule.ignores(within(base, path) ?? "\0")));
}

function isRuledOn({ file, settings: { permissions } }: Layer, paths: string[], folders: string[]): boolean {
  return [...(permissions?.deny ?? []), ...(permissions?.ask ?? [])].some((rule) => {
    const [, tool, pattern] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
    if (!tool || !new Bun.Glob(tool).match("Read")) return false;
    return !pattern || matches(pattern, paths, [...folders, dirname(file)]);
  });
}

/** Another hook may be there to refuse this very Read. */
function hasOtherGuard({ settings: { hooks } }: Layer): boolean {
  return (hooks?.PreToolUse ?? []).some(
    ({ matcher = "", hooks = [] }) =>
      (matcher === "*" || new RegExp(matcher.replaceAll(",", "|")).test("Read")) &&
      hooks.some(({ args }) => args?.join(" ") !== "hook claude"),
  );
}

function clientArguments(): string {
  const pid = process.env.CLAUDE_PID ?? String(process.ppid);
  if (existsSync("/proc/self")) return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  return Bun.spawnSync(["ps", "-ww", "-o", "args=", "-p", pid]).stdout.toString();
}

/** Whether the client might refuse to read `file`, or ask first. */
export function mayBeProtected(file: string, cwd: string): boolean {
  const project = process.env.CLAUDE_PROJECT_DIR ?? cwd;
  const paths = [resolve(cwd, file), realpathSync(file)];
  if (!within(realpathSync(project), paths[1]) || UNSEEN_RULES.test(clientArguments())) return true;
  const folders = [cwd, project, projectOf(project)];
  const layers = [...new Set(folders)].flatMap((folder) => layersOf(homedir(), folder));
  return layers.some((layer) => layer.isUnclear || isRuledOn(layer, paths, folders) || hasOtherGuard(layer));
}
