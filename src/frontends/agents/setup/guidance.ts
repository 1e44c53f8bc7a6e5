// What tc tells a model. Rules are billed on every turn, so they are short.
import { OWN_FILE_MARK } from "./standard-parts.ts";

export const LEAN_RULES = `- Make independent tool calls together in one turn, and chain related shell commands.
- Search first, then read the lines you need. Do not read again what you already have.
- Reply briefly, result first. Do not restate the request, or code that you just wrote.
`;

/** For an agent that reaches tc only through MCP. */
export const MCP_RULES = `- The \`tc\` MCP server returns short, exact views. For a large file, \`read\` its outline, then a range or a symbol.
- If it offers \`run\`, use that for tests, builds and linters: every failure and the summary stay.
- A mark such as \`[12-340: …]\` stands for hidden lines. \`show\` returns them by id, so do not run the command again.
`;

/** `tc` is what to type to reach the program. */
export function skillText(tc: string): string {
  return `---
name: tc
description: Get back the lines that a tc digest hid, or read less of a large file or repository. Use it when output ends in a "lines in full" footer.
---
<!-- ${OWN_FILE_MARK} -->

A digest keeps every failure and the tool's own summary. A mark such as \`[12-340: …]\` stands for hidden
lines, and the footer names the stored original. Fetch from it instead of running the command again.

| Need | Command |
|---|---|
| Hidden lines | \`${tc} show ID 12-340\` |
| A search of the original | \`${tc} show ID --grep RE -C 3\` |
| An earlier output | \`${tc} recall WORDS\` |
| One command's output, unchanged | \`TC_RAW=1 COMMAND\` |
| The code for a task, an error or a name | \`${tc} search WORDS\` |
| A name's uses | \`${tc} refs NAME\` |
| What a file defines | \`${tc} outline FILE\` |
| Definitions by name | \`${tc} symbol A B\` |
| A repository's main files | \`${tc} map\` |
`;
}

/** The commands that `--search` allows. */
export const READING_COMMANDS = ["search", "refs", "symbol", "outline", "read", "map"];

/** What a user must know before allowing them. */
export const WHAT_THEY_READ = `tc ${READING_COMMANDS.join(", ")} change no file of yours, but can read any file that you can. The agent's own rules on which files it may read do not cover them.`;

export function searchRules(tc: string): string {
  return `- To find code, try \`${tc} search WORDS\` before grep: it prints the best definitions. Also \`refs NAME\`, \`symbol A B\`, \`read FILE 10-20,80-95\`.\n`;
}

export const MCP_SEARCH_RULES =
  "- To find code, try the `tc` server's `search` before grep: it returns the best definitions. Its `refs` finds a name's uses.\n";
