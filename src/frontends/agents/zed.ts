import { join } from "node:path";
import { appSettings } from "../../system/app-folders.ts";
import { isFile } from "../../system/files.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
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
  signs: { programs: ["zeditor"], folders: [".config/zed", "AppData/Roaming/Zed"] },
  layout(place) {
    const { project } = place;
    const folder = project
      ? join(project, ".zed")
      : join(appSettings(place.home, ".config"), IS_WINDOWS ? "Zed" : "zed");
    return {
      mcp: mcpEntry(place, join(folder, "settings.json"), "context_servers"),
      rules: { file: project ? rulesFile(project) : join(folder, "AGENTS.md") },
      skills: join(folderOf(place, ".agents"), "skills"),
    };
  },
} satisfies Agent;
