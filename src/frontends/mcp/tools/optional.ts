// Tools that few agents need, and so are listed only when the setting `mcp.tools` names them.
import * as z from "zod";
import { version } from "../../../../package.json";
import { checkAllowed } from "../../../commands/run/allowed.ts";
import { compress } from "../../../compress/index.ts";
import { addPlugin } from "../../../compress/plugins/registry.ts";
import { loadSettings } from "../../../config/settings.ts";
import { describeOutputs } from "../../../store/describe.ts";
import { list } from "../../../store/index.ts";
import { UserError } from "../../../system/errors.ts";
import type { Call } from "../call.ts";
import { tool } from "../tool.ts";

const words = z.array(z.string());

export const detectTool = tool({
  description: "The format of an output, and what a digest would save.",
  input: { content: z.string(), command: z.string().optional() },
  async call({ content, command }, { workspace: { cwd } }: Call) {
    const { format, reason, tokensBefore, tokensAfter } = await compress(content, { command, cwd, dryRun: true });
    return JSON.stringify({ format, reason, tokensBefore, tokensAfter });
  },
});

export const healthTool = tool({
  description: "This server's version, uptime, roots and faults in its settings.",
  input: {},
  call(_args, { workspace: { cwd, roots } }: Call) {
    const faults: string[] = [];
    const { store } = loadSettings(cwd, (fault) => faults.push(fault));
    return JSON.stringify({ version, uptimeSeconds: Math.round(process.uptime()), roots, store, faults });
  },
});

export const listOutputsTool = tool({
  description: "The ids of this project's stored outputs, newest first.",
  input: { limit: z.int().min(1).optional() },
  async call({ limit }, { workspace: { cwd } }: Call) {
    return describeOutputs(await list({ cwd, limit })) || "[no output is stored]";
  },
});

export const registerPluginTool = tool({
  description: "Register an allowed program that digests the output of commands, or output that holds signatures.",
  input: { name: z.string(), argv: words.min(1), commands: words.optional(), signatures: words.optional() },
  acts: true,
  call({ name, argv, ...when }, { workspace }: Call) {
    const settings = loadSettings(workspace.cwd);
    if (!settings["mcp.tools"].includes("register_plugin")) throw new UserError("the user has turned this tool off");
    // A plugin runs later with nobody asked, so it is held to the run tool's list.
    checkAllowed(argv, settings);
    return `[registered in ${addPlugin(name, { run: argv, ...when }, false)}]`;
  },
});
