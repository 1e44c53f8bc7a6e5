import { join } from "node:path";
import { isFile } from "../../system/files.ts";
import { mcpEntry, xdgConfig } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

/** Zed reads only the first of these that it finds, so a new file must not hide the user's. */
const RULES_FILES = [
  ".rules",
  ".cursorrules",
  ".windsurfrules",
  ".clinerules",
  ".github/copilot-instructions.md",
  "AGENT.md",
  "AGENTS.md",
  "CLAUDE.md",
  "GEMINI.md",
];

function rulesFile(project: string): string {
  const paths = RULES_FILES.map((name) => join(project, name));
  return paths.find(isFile) ?? join(project, "AGENTS.md");
}

export default {
  title: "Zed",
  signs: { programs: ["zeditor"], folders: [".config/zed"] },
  layout(place) {
    const { project } = place;
    const folder = project ? join(project, ".zed") : join(xdgConfig(place), "zed");
    return {
      mcp: mcpEntry(place, join(folder, "settings.json"), "context_servers"),
      rules: project ? { file: rulesFile(project) } : undefined,
    };
  },
} satisfies Agent;
