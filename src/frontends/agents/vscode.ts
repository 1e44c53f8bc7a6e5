import { join } from "node:path";
import { mcpEntry, xdgConfig } from "./setup/standard-parts.ts";
import type { Agent, Place } from "./types.ts";

const MAC_SETTINGS = "Library/Application Support";

function profileFolder(place: Place): string {
  const settings = process.platform === "darwin" ? join(place.home, MAC_SETTINGS) : process.env.APPDATA;
  return join(settings ?? xdgConfig(place), "Code", "User");
}

export default {
  title: "VS Code Copilot",
  signs: { programs: ["code"], folders: [".config/Code", `${MAC_SETTINGS}/Code`] },
  layout(place) {
    const { project, home } = place;
    const settings = project ? join(project, ".vscode") : profileFolder(place);
    const instructions = project ? join(project, ".github", "instructions") : join(settings, "prompts");
    return {
      mcp: mcpEntry(place, join(settings, "mcp.json"), "servers", { type: "stdio" }),
      rules: { file: join(instructions, "tc.instructions.md"), header: '---\napplyTo: "**"\n---\n' },
      skills: project ? join(project, ".github", "skills") : join(home, ".copilot", "skills"),
    };
  },
} satisfies Agent;
