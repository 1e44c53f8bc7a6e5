// What a command line says about its output.
import { type Command, parse } from "unbash";

export type ReadKind =
  /** Source code, or a range of lines that was asked for. */
  | "exact"
  /** A file that the reader may be about to edit. */
  | "editable";

const MENTIONS_READER =
  /\b(?:bat|batcat|cat|sed|head|tail|nl|less|more|awk|show|read|outline|symbol|map|search|refs|type|get-content|gc|perl|e?grep|rg)\b/i;
const READERS = /^(?:cat|bat|batcat|sed|head|tail|nl|less|more|awk|type|get-content|gc)$/i;
const LINE_FILTERS = /^(?:cat|sed|head|tail|nl|awk|cut|tr|expand|fold|[ef]?grep|rg|less|more|tee|select-object)$/i;
const LAUNCHERS = /^(?:sudo|env|command|time|timeout|\d+[smh]?|nice|exec)$/;
/** Programs that run the rest of their arguments, after options of their own that need not be known. */
const RUNS_ANOTHER =
  /^(?:(?:docker|podman|docker-compose|kubectl|oc)\b.* (?:exec|run)|ssh|wsl|find\b.* -exec(?:dir)?) /;
const MATCHES_EVERY_LINE = /^(?:|\^|\$|\.|\.\*)$/;
const SHELLS = /^(?:ba|z|da)?sh$/;
const OWN_NAMES = /^(?:tc|tokcut)$/;
const SOURCE_FILE =
  /(?:\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kts?|scala|groovy|gradle|rb|erb|php|[ch](?:pp|xx|\+\+)?|cc|hh|mm?|cs|fs|swift|dart|lua|exs?|erl|hs|ml|clj|zig|nim|jl|r|pl|pm|(?:ba|z|fi)?sh|ps1|bat|s?css|less|vue|svelte|astro|mdx?|rst|adoc|tex|toml|ya?ml|ini|cfg|conf|tf|proto|graphql|sql|cmake|mk|nix|sol|patch|diff)|(?:^|[/\\])(?:makefile|dockerfile|justfile|gemfile|rakefile|cmakelists\.txt))$/i;
const LOCK_FILE = /(?:\.lock|-lock\.(?:json|ya?ml)|\.min\.(?:js|css))$/i;
const LOG_FILE = /\.(?:log|out|err|output|ndjson|jsonl)(?:[.-][\d-]+)?$|(?:^|\/)var\/log\//i;
const LINE_RANGE = /^\d+(?:,(?:\+?\d+|\$))?p|\bNR\s*[<>=]|^print if (?:\$\.|\d+\s*\.\.)/;
const MOST_EXPANSIONS = 1000;

const nameOf = (path: string): string => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** The command's words, each without its folder. Quotes and operators only separate them. */
export function wordsOf(command: string): string[] {
  return (command.slice(0, 2000).match(/[^\s;&|()'"`]+/g) ?? []).map(nameOf);
}

/** Whether the command holds one of these runs of words, such as "cargo test". */
export function namesCommand(runs: readonly string[], command: string): boolean {
  const spaced = (text: string): string => ` ${wordsOf(text).join(" ")} `;
  return runs.some((run) => spaced(command).includes(spaced(run)));
}

/** The command's statements, or none if it names no reader, which spares most commands the parser. */
export function statementsOf(command: string): Statements {
  return MENTIONS_READER.test(command) ? allStatementsOf(command) : [];
}

type Statements = ReturnType<typeof parse>["commands"];

/** Several steps ask about the same command. */
let lastParsed: { command: string; statements: Statements } | undefined;

export function allStatementsOf(command: string): Statements {
  if (lastParsed?.command !== command)
    lastParsed = { command, statements: isTooNested(command) ? [] : parse(command).commands };
  return lastParsed.statements;
}

/** The parser reads the rest of the text again at each level of nesting. */
const isTooNested = (command: string): boolean => command.split(/\$[({]/, MOST_EXPANSIONS).length === MOST_EXPANSIONS;

/** The command without the filters and redirections of its output. */
export function programOf(command: string): string {
  return command.replace(
    /\s?(?:2>&1|2>\s*\/dev\/null)|\s?(?<!\|)\|&?\s*(?:head|tail|[ef]?grep|rg|sed|awk|cat)\b.*|\bTC_RAW=\S+ /g,
    "",
  );
}

export function asksForHelp(command: string): boolean {
  return /\s(?:--help|--version)(?:\s|$)|^(?:man|\S+ help)\s/.test(command) && !/&&|;|\n/.test(command);
}

/** Whether the command's job is to list what would be done, so that each line of its output was asked for. */
export function asksForList(command: string): boolean {
  return /\s(?:--collect-only|--co|--list(?:-\w+|Tests)?|-list|--dry-run(?:=\w+)?)(?:\s|$)|\b(?:helm template|kustomize|(?:vitest|nextest) list|ctest -N)(?:\s|$)/.test(
    command,
  );
}

/** What reading this file means. A log is for digesting, so it has no kind. */
function readKindOfFile(path: string): ReadKind | undefined {
  if (LOG_FILE.test(path)) return undefined;
  return SOURCE_FILE.test(path) && !LOCK_FILE.test(path) ? "exact" : "editable";
}

function strongest(kinds: (ReadKind | undefined)[]): ReadKind | undefined {
  return kinds.includes("exact") ? "exact" : kinds.find(Boolean);
}

export function argvOf(command: Command): string[] {
  const argv = [
    command.name?.value ?? "",
    ...command.args.map((word) => (word.type === "Word" ? word.value : word.text)),
  ];
  const program = argv.findIndex((word) => !LAUNCHERS.test(word) && !/^\w+=/.test(word));
  return program < 0 ? [""] : [nameOf(argv[program]), ...argv.slice(program + 1)];
}

/** The script that a shell is given with `-c`. */
export function scriptOf([program, option = "", script]: readonly string[]): string | undefined {
  return SHELLS.test(program) && /^-\w*c$/.test(option) ? script : undefined;
}

export function writesToFile(command: Pick<Command, "redirects">): boolean {
  return command.redirects.some((redirect) => /^&?>[>|]?$/.test(redirect.operator) && !redirect.descriptor);
}

/** Whether these words run sed or perl on a file in place, also through xargs or find. */
export function editsInPlace(argv: readonly string[]): boolean {
  const editor = argv.findIndex((word) => word === "sed" || word === "perl");
  return editor >= 0 && argv.slice(editor + 1).some((arg) => /^(?:-[0Eprnw]*i|--in-place)/.test(arg));
}

/** The read that a container, another machine or `find` is told to do. */
function readKindWithin(program: string, args: string[], inputs: string[]): ReadKind | undefined {
  const start = args.findIndex((arg) => READERS.test(arg) || SHELLS.test(arg));
  if (start < 0) return program === "ssh" ? readKindOf(args[args.length - 1]) : undefined;
  return readKindOfArgv(args.slice(start), inputs);
}

function readKindOfArgv([program, ...args]: string[], inputs: string[]): ReadKind | undefined {
  const script = scriptOf([program, ...args]);
  if (script !== undefined) return readKindOf(script);
  if (OWN_NAMES.test(program))
    return /^(?:show|read|outline|symbol|map|search|refs)$/.test(args[0] ?? "") ? "exact" : undefined;
  if (RUNS_ANOTHER.test([program, ...args].join(" "))) return readKindWithin(program, args, inputs);
  if (program === "git" && (args.includes("show") || args.includes("cat-file"))) {
    return strongest(args.filter((arg) => /^[^-%=]*:./.test(arg) && !arg.includes("%")).map(readKindOfFile));
  }
  const operands = args.filter((arg) => !/^(?:[-+]|\d+$)/.test(arg));
  const asksForRange = args.some((arg) => LINE_RANGE.test(arg));
  const listsFile =
    /^(?:e?grep|rg)$/.test(program) &&
    MATCHES_EVERY_LINE.test(operands[0] ?? "x") &&
    !args.some((arg) => /^-\w*[clLq]/.test(arg));
  if (!READERS.test(program) && !listsFile && !(program === "perl" && asksForRange)) return undefined;
  if (editsInPlace([program, ...args])) return undefined;
  const files = [...operands.slice(listsFile || /^(?:sed|awk|perl)$/.test(program) ? 1 : 0), ...inputs];
  return files.length && asksForRange ? "exact" : strongest(files.map(readKindOfFile));
}

function readKindOfCommand(command: Command): ReadKind | undefined {
  const inputs = command.redirects.flatMap((redirect) =>
    redirect.operator === "<" ? (redirect.target?.value ?? "") : [],
  );
  return readKindOfArgv(argvOf(command), inputs);
}

export function readKindOfNode(node: unknown): ReadKind | undefined {
  if (typeof node !== "object" || node === null) return undefined;
  const { type, commands } = node as { type?: string; commands?: Command[] };
  if (type !== "Command" && type !== "Pipeline") return strongest(Object.values(node).map(readKindOfNode));
  const [source, ...filters] = commands ?? [node as Command];
  if (!source) return undefined;
  const argvs = filters.map((filter) => (filter.type === "Command" && !writesToFile(filter) ? argvOf(filter) : [""]));
  const last = argvs.at(-1) ?? [];
  if (last[0] === "xargs" && last.some((word) => READERS.test(word)))
    return editsInPlace(last) ? undefined : "editable";
  if (!argvs.every(([program]) => LINE_FILTERS.test(program))) return undefined;
  if (source.type !== "Command") return readKindOfNode(source);
  return writesToFile(source) ? undefined : readKindOfCommand(source);
}

/** Whether some part of the command prints a file's own lines to the reader. */
export function readKindOf(command: string): ReadKind | undefined {
  return isTooNested(command) ? "editable" : readKindOfNode(statementsOf(command));
}
