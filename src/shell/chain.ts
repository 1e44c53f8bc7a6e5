// The commands of a chain that print something, in order.
import type { Command, PipelineNode, Statement } from "unbash";
import {
  allStatementsOf,
  argvOf,
  editsInPlace,
  type ReadKind,
  readKindOfNode,
  scriptOf,
  writesToFile,
} from "./command.ts";

export type Step =
  /** Prints a fixed line, as `echo ---` does. `mayBeSkipped` if it runs only after a failure, or in a loop or branch. */
  { kind: "echo"; line?: string; mayBeSkipped: boolean } | ReadStep | RunStep;

/** Prints a file's own lines, or the user's. */
export interface ReadStep {
  kind: "read";
  command: string;
  readKind: ReadKind;
  /** How many lines it prints at most, if the command tells. */
  mostLines?: number;
}

export interface RunStep {
  kind: "run";
  /** With the `cd` that came before it, so that it names the same run wherever it stands. */
  command: string;
}

const IS_CHAIN = /[;\n]|&&|\|\||\b(?:ba|z)?sh -\w*c /;
const SILENT =
  /^(?:|cd|export|unset|set|source|\.|mkdir|rm|rmdir|cp|mv|ln|touch|chmod|sleep|wait|true|false|:|test|\[|exit|read|local|break|continue|trap|kill|pkill)$/;
const VERBOSE = /^-\w*v|^--verbose$/;
const LINE_COUNT =
  /^(?:head|tail)(?: -n ?| -)(\d+)(?: \S+)?$|^sed -n ((?:\d+(?:,\+?\d+)?p; ?)*\d+(?:,\+?\d+)?p)(?: \S+)?$/;
const MOST_STEPS = 200;

function isSilent(command: Command): boolean {
  const argv = argvOf(command);
  if (writesToFile(command) || editsInPlace(argv) || /^git (?:add|mv|restore)\b/.test(argv.join(" "))) return true;
  return SILENT.test(argv[0]) && !argv.some((word) => VERBOSE.test(word));
}

/** The one line with text that `echo` or `printf` prints, if the shell fills nothing in. */
function echoedLine(command: Command): string | undefined {
  if (command.args.some(({ text }) => /[$`*]/.test(text.replace(/'[^']*'/g, "")))) return undefined;
  const [program, ...words] = argvOf(command);
  const isEscaped = program === "printf" || words[0] === "-e";
  const text = words.filter((word) => word !== "-e" && word !== "--").join(" ");
  if (words[0] === "-n" || (program === "printf" && (/%/.test(text) || !text.endsWith("\\n")))) return undefined;
  const lines = (isEscaped ? text.split(/\\n|\n/) : text.split("\n")).filter((line) => line.trim());
  return lines.length === 1 ? lines[0] : undefined;
}

function lineCountOf(command: Command): number | undefined {
  const [, count, ranges] = LINE_COUNT.exec(argvOf(command).join(" ")) ?? [];
  if (command.args.some(({ text }) => /[*?{]/.test(text))) return undefined;
  if (ranges === undefined) return count ? Number(count) : undefined;
  const sizes = Array.from(ranges.matchAll(/(\d+)(?:,(\+?)(\d+))?p/g), ([, first, plus, last = first]) =>
    plus ? Number(last) + 1 : Math.max(Number(last) - Number(first), 0) + 1,
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

class ChainReader {
  readonly steps: Step[] = [];
  private folder = "";

  constructor(private readonly source: string) {}

  readAll(statements: readonly Statement[], mayBeSkipped: boolean): void {
    for (const { command } of statements) {
      if (command.type !== "AndOr") this.read(command, mayBeSkipped);
      else
        command.commands.forEach((node, index) => {
          this.read(node, mayBeSkipped || command.operators[index - 1] === "||");
        });
    }
  }

  private read(node: PipelineNode, mayBeSkipped: boolean): void {
    if (this.steps.length > MOST_STEPS) return;
    switch (node.type) {
      case "Command":
        this.readPipeline(node, [node], mayBeSkipped);
        break;
      case "Pipeline":
        this.readPipeline(node, node.commands, mayBeSkipped);
        break;
      case "Redirected":
        if (!writesToFile(node)) this.read(node.command, mayBeSkipped);
        break;
      case "Subshell":
      case "BraceGroup":
        this.readAll(node.body.commands, mayBeSkipped);
        break;
      case "If":
        for (const list of [node.clause, node.then, ...node.elif.map(({ then }) => then), node.else])
          this.readAll(list?.commands ?? [], true);
        break;
      case "For":
      case "ArithmeticFor":
      case "While":
        this.readLoop(node.body.commands);
        break;
      case "TestCommand":
      case "ArithmeticCommand":
        break;
      default:
        this.add(node, readKindOfNode(node));
    }
  }

  /** Nothing tells how often a loop runs. Its body counts twice, so that a read in it has no known size or place. */
  private readLoop(body: readonly Statement[]): void {
    const start = this.steps.length;
    this.readAll(body, true);
    const steps = this.steps
      .splice(start)
      .map((step) => (step.kind === "read" ? { ...step, mostLines: undefined } : step));
    // Loops within loops would double the steps without end.
    this.steps.push(...[...steps, ...steps].slice(0, MOST_STEPS + 1));
  }

  private readPipeline(node: PipelineNode, commands: readonly PipelineNode[], mayBeSkipped: boolean): void {
    const last = commands.at(-1);
    if (last?.type !== "Command") {
      if (last) this.read(last, true);
      return;
    }
    const argv = argvOf(last);
    const script = commands.length === 1 ? scriptOf(argv) : undefined;
    if (argv[0] === "cd") this.folder += `${this.source.slice(last.pos, last.end)} && `;
    if (isSilent(last)) return;
    if (script !== undefined) this.steps.push(...stepsOf(script));
    else if (commands.length === 1 && /^(?:echo|printf)$/.test(argv[0]))
      this.steps.push({ kind: "echo", line: echoedLine(last), mayBeSkipped });
    else {
      const printsHereDocument = argv.length === 1 && argv[0] === "cat" && commands.length === 1;
      this.add(node, printsHereDocument ? "exact" : readKindOfNode(node), lineCountOf(last));
    }
  }

  private add(node: PipelineNode, readKind?: ReadKind, mostLines?: number): void {
    const command = this.folder + this.source.slice(node.pos, node.end);
    this.steps.push(readKind ? { kind: "read", command, readKind, mostLines } : { kind: "run", command });
  }
}

/** The steps that print, or none for a chain that is too long to follow. */
export function stepsOf(command: string): Step[] {
  const reader = new ChainReader(command);
  reader.readAll(allStatementsOf(command), false);
  return reader.steps.length > MOST_STEPS ? [] : reader.steps;
}

/** The steps of a chain that runs something, or nothing for a single command or a chain that only reads. */
export function chainOf(command: string): Step[] | undefined {
  const steps = IS_CHAIN.test(command) ? stepsOf(command) : [];
  return steps.some(({ kind }) => kind === "run") ? steps : undefined;
}
