/** The server's tools by name. Each costs tokens in every turn, so those that few agents need are off by default. */

import type { Settings } from "../../../config/settings.ts";
import { UserError } from "../../../system/errors.ts";
import type { Call } from "../call.ts";
import type { Tool } from "../tool.ts";
import { grepTool, listDirectoryTool, mapTool, readTool, refsTool, searchTool } from "./files.ts";
import { detectTool, healthTool, listOutputsTool, registerPluginTool } from "./optional.ts";
import { compressTool, recallTool } from "./outputs.ts";
import { runTool } from "./run.ts";
import { showTool } from "./show.ts";

type Tools = Record<string, Tool<Call>>;

const STANDARD: Tools = {
  compress: compressTool,
  show: showTool(),
  recall: recallTool,
  search: searchTool,
  refs: refsTool,
  read: readTool,
  map: mapTool,
  grep: grepTool,
  list_directory: listDirectoryTool,
};

const OPTIONAL: Tools = {
  detect: detectTool,
  health: healthTool,
  list_outputs: listOutputsTool,
  register_plugin: registerPluginTool,
};

/** The tools that the settings turn on, by name. */
export function toolsFor({ "mcp.run": mayRun, "mcp.tools": chosen }: Settings): Tools {
  const tools: Tools = { ...(mayRun && { run: runTool }), ...STANDARD };
  for (const name of chosen) {
    if (!Object.hasOwn(OPTIONAL, name)) {
      throw new UserError(`mcp.tools names "${name}", which is not one of ${Object.keys(OPTIONAL).join(", ")}`);
    }
    tools[name] = OPTIONAL[name];
  }
  return tools;
}
