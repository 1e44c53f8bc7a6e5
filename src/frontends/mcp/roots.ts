import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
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
const NO_ROOTS = { roots: [] };

/** The workspace of a call, or a question that the client must answer first. */
export type WorkspaceFinder = (context: ServerContext) => Promise<Workspace | InputRequiredResult>;

function workspaceOf(roots: readonly Root[]): Workspace {
  const local = roots.filter(({ uri }) => /^file:\/\/(?:localhost)?\//.test(uri));
  return Workspace.of(local.map(({ uri }) => fileURLToPath(uri)));
}

/** Takes the user's own `fixed` roots if there are any, and otherwise asks a client that has some. */
export function workspaceFinder({ server }: McpServer, era: ProtocolEra, fixed: readonly string[]): WorkspaceFinder {
  let known: Workspace | undefined;
  let changes = 0;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    known = undefined;
    changes++;
  });
  return async ({ mcpReq }) => {
    const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const capabilities = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    if (fixed.length || !capabilities?.roots) return Workspace.of(fixed);
    if (era === "legacy") {
      // Some clients declare roots and then do not answer. They count as having none.
      const ask = (): Promise<{ roots: Root[] }> =>
        mcpReq.send({ method: "roots/list" }, { timeout: ROOTS_TIMEOUT_MS }).catch(() => NO_ROOTS);
      const asked = changes;
      const workspace = known ?? workspaceOf((await ask()).roots);
      mcpReq.signal.throwIfAborted();
      if (asked === changes) known = workspace;
      return workspace;
    }
    // Revision 2026-07-28 announces no change of roots, so they are asked for with each call.
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") return workspaceOf(answer.roots);
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  };
}
