import { Command, Option } from "clipanion";
import { hook } from "../hook.ts";

class HookCommand extends Command {
  static override paths = [["hook"]];
  static override usage = Command.Usage({
    category: "Agents",
    description: "Answer an agent's hook (`tc init` sets this up)",
    details:
      "Reads one event as JSON from standard input, and prints the agent's form of a replacement, or nothing. The agent is claude (the default), codex, gemini, opencode, kilo, pi, hermes, vibe, copilot, cline or cursor. It always exits 0; with TC_DEBUG=1 it says what went wrong.",
    examples: [["Replay a saved event", "TC_DEBUG=1 $0 hook claude < event.json"]],
  });

  agent = Option.String({ required: false });

  execute(): Promise<number> {
    return hook(this.agent ? [this.agent] : []);
  }
}

export default [HookCommand];
