import { join } from "node:path";
import { appSettings } from "../../system/app-folders.ts";
import { mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

const MAC_SETTINGS = "Library/Application Support";

export default {
  title: "VS Code Copilot",
  signs: { programs: ["code"], folders: [".config/Code", `${MAC_SETTINGS}/Code`] },
  layout(place) {
    const { project, home } = place;
    const settings = project ? join(project, ".vscode") : join(appSettings(home, MAC_SETTINGS), "Code", "User");
    const instructions = project ? join(project, ".github", "instructions") : join(settings, "prompts");
    return {
      mcp: mcpEntry(place, join(settings, "mcp.json"), "servers", { type: "stdio" }),
      rules: { file: join(instructions, "tc.instructions.md"), header: '---\napplyTo: "**"\n---\n' },
      skills: project ? join(project, ".github", "skills") : join(home, ".copilot", "skills"),
    };
  },
} satisfies Agent;
