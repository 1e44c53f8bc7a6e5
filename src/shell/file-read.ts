// Which lines of which file a command prints, where it does nothing else.
import type { Command } from "unbash";
import { argvOf, scriptOf, statementsOf } from "./command.ts";

export interface FileRead {
  path: string;
  /** Where the command changed to first, or "". */
  folder: string;
  /** The number in the file of the first line printed, if the command tells. */
  firstLine?: number;
  /** Whether it stops before the end of the file. */
  isRange: boolean;
  /** Whether it puts a number before each line. */
  isNumbered: boolean;
}

/** What one program in a pipeline does to the lines: `skips` is unknown for a `tail` that counts from the end. */
interface Step {
  files: string[];
  skips?: number;
  stops?: boolean;
  numbers?: boolean;
}

const FILES = String.raw`((?:\0[^\0-][^\0]*)*)$`;
/** Over the arguments, each after a NUL. Any other option may change the lines, and so matches nothing. */
const STEPS: [pattern: RegExp, step: (number: number) => Omit<Step, "files">][] = [
  [new RegExp(`^cat()${FILES}`), () => ({ skips: 0 })],
  [new RegExp(`^(?:cat\0-n|nl\0-b\0?a)()${FILES}`), () => ({ skips: 0, numbers: true })],
  [new RegExp(`^sed\0-n\0(\\d+),\\$p${FILES}`), (first) => ({ skips: first - 1 })],
  [new RegExp(`^sed\0-n\0(\\d+),\\+?\\d+p${FILES}`), (first) => ({ skips: first - 1, stops: true })],
  [new RegExp(`^head(?:\0-(?:n\0?)?\\d+)?()${FILES}`), () => ({ skips: 0, stops: true })],
  [new RegExp(`^tail\0(?:-n\0?)?\\+(\\d+)${FILES}`), (first) => ({ skips: Math.max(first - 1, 0) })],
  [new RegExp(`^tail(?:\0-(?:n\0?)?\\d+)?()${FILES}`), () => ({})],
];

function stepOf(command: Command): Step | undefined {
  if (command.type !== "Command" || command.redirects.some(({ descriptor }) => !descriptor)) return undefined;
  const line = argvOf(command).join("\0").replace("\0--\0", "\0");
  for (const [pattern, step] of STEPS) {
    const [, number, files] = pattern.exec(line) ?? [];
    if (files !== undefined) return { ...step(Number(number)), files: files.split("\0").slice(1) };
  }
  return undefined;
}

function readOfPipeline(commands: readonly Command[], folder: string): FileRead | undefined {
  const steps = commands.flatMap((command) => stepOf(command) ?? []);
  const [path, ...others] = steps.flatMap(({ files }) => files);
  if (steps.length < commands.length || !path || path !== steps[0].files[0] || others.length) return undefined;
  if (/[*?$`{]/.test(path)) return undefined;
  const skipped = steps.reduce((sum, { skips }) => sum + (skips ?? Number.NaN), 0);
  const numberedAt = steps.findIndex(({ numbers }) => numbers);
  // Numbers that are added after a cut are not the file's.
  if (steps.slice(0, Math.max(numberedAt, 0)).some(({ skips }) => skips !== 0)) return undefined;
  return {
    path,
    folder,
    firstLine: skipped + 1 || undefined,
    isRange: steps.some(({ stops }) => stops),
    isNumbered: numberedAt >= 0,
  };
}

/** The read that this command is, after at most a `cd`. */
export function fileReadOf(command: string): FileRead | undefined {
  const [statement, ...others] = statementsOf(command);
  if (!statement || others.length) return undefined;
  const [last, cd, ...more] =
    statement.command.type === "AndOr" ? statement.command.commands.toReversed() : [statement.command];
  const [program, folder = ""] = cd?.type === "Command" ? argvOf(cd) : [];
  if (more.length || (cd && program !== "cd")) return undefined;
  const script = last.type === "Command" && !cd ? scriptOf(argvOf(last)) : undefined;
  if (script !== undefined) return fileReadOf(script);
  return readOfPipeline((last.type === "Pipeline" ? last.commands : [last]) as Command[], folder);
}
