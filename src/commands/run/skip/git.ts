// All that decides the output of git's commands on history. Only options that are known to add nothing to it pass.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { outputOf } from "./probe.ts";

const COMMANDS = /^(?:log|show|diff|rev-list|ls-tree)$/;
const SWITCH =
  /^(?:-\d+|-[iEFPrtdlszwbpuMCR]|-[nU]\d+|-[SG].+|--(?:oneline|graph|all|branches|tags|remotes|reverse|merges|no-merges|first-parent|topo-order|date-order|ancestry-path|full-history|follow|left-right|parents|count|abbrev-commit|no-abbrev|decorate|no-decorate|no-color|no-notes|patch|no-patch|stat|numstat|shortstat|summary|name-only|name-status|word-diff|no-renames|no-ext-diff|full-tree|long))$/;
const WITH_VALUE =
  /^--(?:max-count|skip|author|committer|grep|format|pretty|date|abbrev|decorate|stat|unified|diff-filter)=/;
const TAKES_NEXT = /^(?:-[nSG]|--(?:max-count|skip|author|committer|grep))$/;
/** Dates that are told from now, signatures, and the reflog. */
const UNSTEADY_FORMAT =
  /^--(?:format|pretty)=(?:reference$|.*%[-+ ]?(?:[ac][rh]|[Gg]))|^--date=(?:relative|human|auto)/s;
/** The index, the reflog, and whatever a date picks from it. */
const UNSTEADY_NAME = /^:|@\{/;
/** Settings that bring in the clock, other programs or other files. */
const UNSTEADY_SETTING =
  /^(?:diff\.(?:external|submodule|orderfile|.*\.(?:command|textconv))|log\.showsignature|format\.pretty|pretty\..*|mailmap\.file|core\.attributesfile)\n|^log\.date\n(?:relative|human|auto)/;
const OBJECT_ID = /^\^?[\da-f]{40,}$/gm;
const IN_GIT_FOLDER = ["shallow", "info/grafts", "info/attributes", "objects/info/alternates"];
const IN_WORK_TREE = [".mailmap", ".gitmodules"];

function refuse(why: string): never {
  throw new Error(`git's output depends on ${why}`);
}

/** The revisions and paths before `--`. */
function namesIn(args: readonly string[]): string[] {
  const names: string[] = [];
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    const arg = args[at];
    if (TAKES_NEXT.test(arg)) at++;
    else if (!arg.startsWith("-")) names.push(arg);
    else if (!(SWITCH.test(arg) || WITH_VALUE.test(arg)) || UNSTEADY_FORMAT.test(arg)) refuse(arg);
  }
  return names.some((name) => UNSTEADY_NAME.test(name)) ? refuse("the index or the reflog") : names;
}

const contentOf = (path: string): string | null => (existsSync(path) ? readFileSync(path, "latin1") : null);
const inUtf8 = (output: string): string => Buffer.from(output, "latin1").toString();

/** The state that `git ARGS` reads. It throws if that is more than can be told. */
export async function gitFingerprint([command, ...args]: readonly string[], cwd: string): Promise<string> {
  if (!COMMANDS.test(command) || process.env.GIT_EXTERNAL_DIFF) refuse("the work tree or another program");
  const names = namesIn(args);
  const git = (...words: string[]): Promise<string> => outputOf(["git", ...words], cwd);
  const [places, objects, settings, attributes, ...rest] = await Promise.all([
    git("rev-parse", "--show-toplevel", ...IN_GIT_FOLDER.flatMap((name) => ["--git-path", name])),
    git("rev-parse", ...names),
    git("config", "--list", "-z"),
    git(
      "ls-files",
      "-z",
      "--stage",
      "--others",
      "--exclude-standard",
      "-x",
      "!.gitattributes",
      ":(top,glob)**/.gitattributes",
    ),
    git("for-each-ref", "--format=%(objectname) %(refname) %(symref)"),
    // Each work tree's HEAD and branch.
    git("worktree", "list", "--porcelain"),
    // A new object can make an abbreviated id longer.
    git("count-objects", "-v"),
  ]);
  if (settings.split("\0").some((setting) => UNSTEADY_SETTING.test(setting))) refuse("a setting");
  if (command === "diff" && (objects.match(OBJECT_ID)?.length ?? 0) < 2) refuse("the work tree");

  const [top, ...inGitFolder] = inUtf8(places).trimEnd().split("\n");
  const configHome = process.env.XDG_CONFIG_HOME || join(process.env.HOME ?? "", ".config");
  const files = [
    ...inGitFolder,
    ...IN_WORK_TREE.map((name) => join(top, name)),
    ...(inUtf8(attributes).match(/[^\t\0]+(?=\0)/g) ?? []),
    join(configHome, "git", "attributes"),
    "/etc/gitattributes",
  ];
  const contents = files.map((path) => contentOf(resolve(cwd, path)));
  // A name that is both a revision and a file is an error.
  const areFiles = names.map((name) => existsSync(resolve(cwd, name)));
  return JSON.stringify([places, objects, settings, attributes, rest, contents, areFiles]);
}
