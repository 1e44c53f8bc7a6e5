const PREPARATION = /^\s*(?:(?:cd|source|export|\.) [^;&\n]*(?:&&|;|\n)\s*)*/;
const BEFORE_PROGRAM = /^(?:\w+=.*|-.*|sudo|env|time|nice|exec|timeout|\d+[smh]?)$/;
const HAS_SUBCOMMANDS =
  /^(?:git|gh|npm|npx|pnpm|yarn|bunx?|deno|cargo|go|uvx?|poetry|pip3?|python[\d.]*|bundle|docker|kubectl|helm|terraform|dotnet|mvnw?|gradlew?|make|just|run|exec|compose)$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/;
const TAKES_VALUE = /^-[Ccnf]$/;

/** What commands are grouped by: `cd web && CI=1 npm run build -- --prod` is `npm run build`. */
export function commandName(command: string): string {
  const [step] = command.replace(PREPARATION, "").split(/[;&|<>\n]/, 1);
  const words = step.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
  const [program = command, ...args] = words.slice(words.findIndex((word) => !BEFORE_PROGRAM.test(word)));
  const name = [program.slice(program.lastIndexOf("/") + 1)];
  for (const [index, word] of args.entries()) {
    if (word.startsWith("-") || TAKES_VALUE.test(args[index - 1] ?? "")) continue;
    if (!HAS_SUBCOMMANDS.test(name[name.length - 1]) || !SUBCOMMAND.test(word)) break;
    name.push(word);
  }
  return name.join(" ");
}
