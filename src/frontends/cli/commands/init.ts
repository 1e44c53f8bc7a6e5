import { isatty } from "node:tty";
import { Command, Option } from "clipanion";
import { init } from "../../agents/setup/init.ts";
import { STDERR, STDIN, STDOUT, write } from "../io.ts";
import { portNumber } from "../options.ts";

class InitCommand extends Command {
  static override paths = [["init"]];
  static override usage = Command.Usage({
    category: "Agents",
    description: "Set up a coding agent to receive digests",
    details:
      "Agents: claude, codex, gemini, opencode, kilo, pi, hermes, vibe, copilot, cline, cursor, vscode, zed, devin, windsurf, kiro, continue, openhands, aider, swe-agent, `agents` for any that reads AGENTS.md, or `all` for those found on this machine. Only tc's own entries are touched, and each changed file is backed up. Optional parts stay until they are refused, as by `--no-lean`.",
    examples: [
      ["Set up Claude Code", "$0 init claude"],
      ["See what would change for each installed agent", "$0 init all --dry-run"],
      ["Set up Cursor for this project", "$0 init cursor --project --mcp-run"],
      ["Restore the earlier settings", "$0 init claude --uninstall"],
    ],
  });

  project = Option.Boolean("--project", { description: "For this project only" });
  dryRun = Option.Boolean("--dry-run", { description: "Show the changes, and make none" });
  print = Option.Boolean("--print", { description: "Print snippets to paste, and change nothing" });
  uninstall = Option.Boolean("--uninstall", { description: "Remove what tc added" });
  mcp = Option.Boolean("--mcp", { description: "Register the MCP server with an agent that has hooks too" });
  run = Option.Boolean("--mcp-run", { description: "Turn on the MCP server's `run` tool" });
  search = Option.Boolean("--search", {
    description: "Tell the agent of `tc search`, and allow the commands that read code, in any file",
  });
  lean = Option.Boolean("--lean", { description: "Add rules that ask for batched calls and short replies" });
  skill = Option.Boolean("--skill", { description: "Install tc's guidance as a skill" });
  gateway = Option.Boolean("--gateway", { description: "Send Codex's requests through `tc serve --upstream`" });
  port = Option.String("--port", { description: "The gateway's port, if not the default" });
  agents = Option.Rest({ name: "agent" });

  async execute(): Promise<number> {
    const { project, dryRun, print, uninstall, mcp, run, search, lean, skill, gateway } = this;
    const outcomes = await init(this.agents, {
      project,
      dryRun,
      print,
      uninstall,
      extras: { mcp, run, search, lean, skill, gateway, port: portNumber(this.port, 1) },
      confirm: isatty(STDIN) && isatty(STDOUT) ? (question) => confirm(question) : undefined,
    });
    for (const { text, failed } of outcomes) write(failed ? STDERR : STDOUT, failed ? `tc: ${text}` : text);
    return outcomes.some(({ failed }) => failed) ? 2 : 0;
  }
}

export default [InitCommand];
