// Reads a well-formed call straight from a command's clipanion definition. Clipanion's own parser first builds a
// state machine, which costs more than a small digest, and takes the value in `--grep "--- FAIL"` for an option.
// Help, mistakes and anything else unusual are left to it.
import type { Cli, Command, CommandClass } from "clipanion";

/** What clipanion keeps for each registered class. */
interface Registration {
  builder: {
    paths: string[][];
    options: { names: string[]; arity: number; required?: boolean }[];
    /** `extra` names the optional operands, or is a symbol if there may be any number. */
    arity: { leading: string[]; trailing: string[]; extra: string[] | symbol; proxy: boolean };
  };
  specs: Map<string, { transformer(builder: unknown, key: string, state: Words, context: unknown): unknown }>;
}

interface Words {
  options: { name: string; value: string | boolean }[];
  positionals: { value: string; extra: boolean | symbol }[];
}

/** Mark a command with this if its operands are another program's command line, so its own options end there. */
export interface TakesCommandLine {
  takesCommandLine?: boolean;
}

function readWords(
  args: string[],
  { options, arity }: Registration["builder"],
  stopsAtOperand?: boolean,
): Words | undefined {
  if (arity.proxy || arity.trailing.length || options.some((option) => option.required)) return undefined;
  const words: Words = { options: [], positionals: [] };
  let optionsEnded = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at];
    if (optionsEnded || arg === "-" || !arg.startsWith("-")) {
      const isLeading = words.positionals.length < arity.leading.length;
      words.positionals.push({ value: arg, extra: isLeading ? false : Array.isArray(arity.extra) || arity.extra });
      optionsEnded ||= stopsAtOperand === true;
    } else if (arg === "--") optionsEnded = true;
    else {
      const [, name, bound] = /^(--[^=]*|-.)=?(.*)$/s.exec(arg) as string[];
      const valueCount = options.find((option) => option.names.includes(name))?.arity;
      const value = valueCount === 0 ? name === arg : name === arg ? args[++at] : bound;
      if (valueCount === undefined || valueCount > 1 || value === false || value === undefined) return undefined;
      words.options.push({ name, value });
    }
  }
  const optional = words.positionals.length - arity.leading.length;
  return optional >= 0 && optional <= (Array.isArray(arity.extra) ? arity.extra.length : Infinity) ? words : undefined;
}

export function parse(cli: Cli, args: string[], context: Command["context"]): Command {
  const { registrations } = cli as unknown as { registrations: Map<CommandClass & TakesCommandLine, Registration> };
  const routes = [...registrations].flatMap(([type, entry]) =>
    entry.builder.paths.map((path) => ({ type, path, ...entry })),
  );
  const matching = routes.filter(({ path }) => path.every((word, at) => word === args[at]));
  const [route] = matching.sort((a, b) => b.path.length - a.path.length);
  const words = route && readWords(args.slice(route.path.length), route.builder, route.type.takesCommandLine);
  // An operand may be the next word of a longer path, after an option: `mcp --root . proxy`.
  const mayBePath = (operand: string): boolean => routes.some(({ path }) => path[route.path.length] === operand);
  if (!words || words.positionals.some(({ value }) => mayBePath(value))) return cli.process(args, context);
  const command = Object.assign(new route.type(), { context, path: route.path });
  for (const [key, spec] of route.specs)
    Object.assign(command, { [key]: spec.transformer(route.builder, key, words, context) });
  return command;
}
