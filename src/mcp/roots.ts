import { fileURLToPath } from "node:url";
import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type McpServer,
  type ProtocolEra,
  type Root,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { Workspace } from "./workspace.ts";

const ROOTS_TIMEOUT_MS = 10_000;

/** The workspace of a call, or a question that the client must answer first. */
export type WorkspaceFinder = (context: ServerContext) => Promise<Workspace | InputRequiredResult>;

function workspaceOf(roots: readonly Root[]): Workspace {
  return Workspace.of(roots.map(({ uri }) => fileURLToPath(uri)));
}

/** Takes the user's own `fixed` roots if there are any, and otherwise asks a client that has some. */
export function workspaceFinder({ server }: McpServer, era: ProtocolEra, fixed: readonly string[]): WorkspaceFinder {
  let known: Workspace | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    known = undefined;
  });
  return async ({ mcpReq }) => {
    if (fixed.length || !server.getClientCapabilities()?.roots) return Workspace.of(fixed);
    if (era === "legacy") {
      known ??= workspaceOf((await mcpReq.send({ method: "roots/list" }, { timeout: ROOTS_TIMEOUT_MS })).roots);
      return known;
    }
    // Revision 2026-07-28 announces no change of roots, so they are asked for with each call.
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") return workspaceOf(answer.roots);
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  };
}
