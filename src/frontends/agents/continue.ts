import { join } from "node:path";
import { folderOf, OWN_FILE_MARK } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

export default {
  title: "Continue",
  signs: { programs: ["cn"], folders: [".continue"] },
  layout(place) {
    const folder = folderOf(place, ".continue");
    const text = `# ${OWN_FILE_MARK}
name: tc
version: 0.0.1
schema: v1
mcpServers:
  - name: tc
    command: ${JSON.stringify(place.program)}
    args: ["mcp"]
`;
    return {
      mcp: { kind: "file", name: "MCP server", file: join(folder, "mcpServers", "tc.yaml"), text },
      rules: { file: join(folder, "rules", "tc.md"), header: "---\nname: tc\nalwaysApply: true\n---\n" },
    };
  },
} satisfies Agent;
