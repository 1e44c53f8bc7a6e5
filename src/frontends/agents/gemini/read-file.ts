// A digest reaches the model through `read_file`. If that call failed, its error would replace the output.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";

interface PolicyRule {
  toolName?: string | string[];
  decision?: string;
  argsPattern?: string;
  mcpName?: string;
}

const namesReadFile = (tools: unknown): boolean =>
  [tools].flat().some((tool) => /^(?:\*|read_file|ReadFileTool)$/.test(String(tool)));

/** For each kind of file in a `.gemini` folder, whether its text takes `read_file` from some agent. */
const WITHHOLDS: Record<string, (text: string) => boolean> = {
  "settings.json": (text) => {
    const { core, exclude } = parse(text.trimStart())?.tools ?? {};
    return (core !== undefined && !namesReadFile(core)) || namesReadFile(exclude);
  },
  "policies/*.toml": (text) => {
    const rules = (Bun.TOML.parse(text) as { rule?: PolicyRule[] }).rule ?? [];
    const covering = rules.filter((rule) => namesReadFile(rule.toolName) && !rule.argsPattern && !rule.mcpName);
    return covering.some(({ decision }) => decision !== "allow");
  },
  "agents/*.md": (text) => text.includes("run_shell_command") && !text.includes("read_file"),
};

/** The first file in these `.gemini` folders by which `read_file` may be missing or refused. */
export function fileWithholdingReadFile(folders: string[]): string | undefined {
  for (const cwd of folders.filter(existsSync)) {
    for (const [pattern, withholds] of Object.entries(WITHHOLDS)) {
      const files = [...new Bun.Glob(pattern).scanSync({ cwd, followSymlinks: true })].map((name) => join(cwd, name));
      const found = files.find((file) => withholds(readFileSync(file, "utf8")));
      if (found) return found;
    }
  }
}
