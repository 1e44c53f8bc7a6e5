// Usage: claude-agent-sdk.mjs [tc]. Prints the commands for which the application was asked.
import { query } from "@anthropic-ai/claude-agent-sdk";
import { withTc } from "tokcut/claude-agent-sdk";

const [asked, hooked] = [[], []];
const options = {
  permissionMode: "default",
  allowedTools: ["Bash(./check *)", "Agent"],
  disallowedTools: ["Bash(rm *)"],
  agents: { checker: { description: "Checks", prompt: "You check.", tools: ["Bash"] } },
  hooks: {
    PreToolUse: [{ matcher: "Bash", hooks: [async ({ tool_input }) => hooked.push(tool_input.command) && {}] }],
  },
  async canUseTool(name, input) {
    asked.push(input.command ?? name);
    return input.command === "touch yes"
      ? { behavior: "allow", updatedInput: input }
      : { behavior: "deny", message: "no" };
  },
};
for await (const _ of query({ prompt: "go", options: process.argv[2] ? withTc(options) : options }));
console.log(JSON.stringify({ asked, hooked }));
