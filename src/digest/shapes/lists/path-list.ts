// Paths, one to a row, alone or after a status: find, ls, git status. Each folder is printed once, before its names.
import { folderOf } from "../../lines.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import {
  commandRunning,
  entryOf,
  git,
  groupNeighbours,
  isAskedFor,
  isMostly,
  isPlainOutput,
  joinNames,
  partsOf,
  rootOf,
  runsOf,
} from "../runs.ts";

const NAME = "path-list";
const LISTER = commandRunning(
  `ls|dir|find|fd|fdfind|locate|glob|rg|grep|ag|tar -?t\\w*|get-childitem|${git("status|ls-files|ls-tree|diff|diff-tree|show|commit|pull|merge|clean")}`,
);
const LS = commandRunning("ls");
const KEEPS_ORDER = /\bsort|\bls [^|;&]*-\w*[tS]/;
/** As `git status`, `git status --short`, `--name-status` and `git commit` print it. */
const STATUS =
  /^(?:\t[\p{L} '-]+ ?:\s+|\t|(?:[MTADRCU][ MTADU]| [MTADRC]|\?\?|!!) (?=\S)|[MTADU]\t| (?:create|delete) mode \d+ )/u;
const BARE_PATH = /^(?!\(\.*\/)(?:[A-Za-z]:)?[^\s:"'<>|=;{}]*[^\s:"'<>|=;,{}-]$/;
const PATH_WITH_SPACES = /^(?![[(])(?:[A-Za-z]:)?[^\s:"'<>|=;]*[/\\][^\t:"<>|=;]*\.\w{1,8}$/;
const LIKE_A_PATH = /^(?:[ MADRU?]{2} )?[^\s:]*(?:\/[^\s:]*|\.[A-Za-z]\w{0,7}):?$|^\t.*[/.]\w+$/;
const FOLDER_HEADING = /^(?:[^\s:]+|\S*\/[^:]*):$/;
const LONGEST_PATH = 600;
const FEWEST_ROWS = 4;
const NAMES_PER_LINE = 40;

interface Entry {
  row: number;
  status: string;
  path: string;
  /** The row of `ls -R` that names its folder. */
  under?: Entry;
  kind: "path" | "folder" | "blank";
}

function reader({ texts }: ShapeInput, isLs: boolean): (text: string, row: number) => Entry | undefined {
  let under: Entry | undefined;
  const isFolder = (row: number): boolean =>
    isLs && !texts[row - 1] && texts[row]?.length < LONGEST_PATH && FOLDER_HEADING.test(texts[row]);
  return (text, row) => {
    if (text.length > LONGEST_PATH) return undefined;
    if (isFolder(row)) {
      under = { row, status: "", path: text.slice(0, -1), kind: "folder" };
      return under;
    }
    if (!text) {
      const [ends, status] = [under, ""];
      under = undefined;
      return ends && isFolder(row + 1) ? { row, status, path: text, under: ends, kind: "blank" } : undefined;
    }
    const status = STATUS.exec(text)?.[0] ?? "";
    const path = text.slice(status.length);
    const isRename = status && /^\S+ -> \S+$/.test(path);
    const isName = under && /^[^\s:/][^:/]*\/?$/.test(text);
    if (isName) return { row, status: "", path: text, under, kind: "path" };
    under = undefined;
    if (!BARE_PATH.test(path) && !PATH_WITH_SPACES.test(path) && !isRename) return undefined;
    return { row, status: status.replace(/:\s+$/, ": "), path, kind: "path" };
  };
}

function linesOf(
  entries: readonly Entry[],
  folder: string,
  lineOf: (part: Entry[]) => string,
  heading?: string,
): Unit[] {
  const weight = 1 / (1 + folder.split(/[/\\]/).length / 4);
  return partsOf(entries, NAMES_PER_LINE).map((part) => {
    const [rows, count] = [part.map(({ row }) => row), part.filter(({ kind }) => kind === "path").length];
    return entryOf(NAME, rows, { text: lineOf(part), heading, path: folder || "./", counts: "paths", count, weight });
  });
}

function linesOfFolder(entries: readonly Entry[]): Unit[] {
  const [{ path }] = entries;
  return linesOf(entries, path.replace(/\/?$/, "/"), (part) => {
    const names = part.filter(({ kind }) => kind === "path").map((entry) => entry.path);
    return names.length || part[0].kind === "folder" ? `${path}: ${joinNames(names)}`.trimEnd() : "";
  });
}

function linesOfPaths(input: ShapeInput, entries: readonly Entry[]): Unit[] {
  const root = rootOf(entries.map(({ path }) => (path.includes(" -> ") ? "" : path)));
  const folderIn = ({ path }: Entry): string => (path.includes(" -> ") ? "" : folderOf(path.slice(0, -1)));
  const keyOf = (entry: Entry): string => entry.status + folderIn(entry);
  const keepsOrder = KEEPS_ORDER.test(input.options.command ?? "") || !input.lines.isComplete;
  return [...(keepsOrder ? groupNeighbours(entries, keyOf) : Map.groupBy(entries, keyOf).values())].flatMap((group) => {
    const folder = folderIn(group[0]);
    const lineOf = (part: Entry[]): string => {
      const names = joinNames(part.map(({ path }) => path.slice(folder.length)));
      return `${part[0].status}${root.shorten(folder)}${folder && part.length > 1 ? ": " : ""}${names}`;
    };
    return linesOf(group, folder, lineOf, root.legend);
  });
}

export const pathList: Shape = {
  name: NAME,
  read(input: ShapeInput): Claim | undefined {
    if (!isAskedFor(input, LISTER) && !(isPlainOutput(input) && isMostly(input, LIKE_A_PATH))) return undefined;
    const isLs = isAskedFor(input, LS);
    const hasFolders = isLs || input.texts[0]?.endsWith(":");
    const units = runsOf(input, FEWEST_ROWS, reader(input, hasFolders)).flatMap(({ entries }) => {
      const telling = entries.filter(
        ({ path, under, kind }) => under || kind === "folder" || /[/\\]|\.[A-Za-z]/.test(path),
      );
      if (!isLs && telling.length * 2 < entries.length) return [];
      const groups = groupNeighbours(entries, (entry) => (entry.kind === "folder" ? entry : entry.under));
      return groups.flatMap((group) =>
        group[0].kind === "folder" ? linesOfFolder(group) : linesOfPaths(input, group),
      );
    });
    return { units };
  },
};
