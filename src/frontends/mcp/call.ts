import type { CompressReport } from "../../compress/types.ts";
import type { Workspace } from "./workspace.ts";

const RECENT_IDS = 50;

/** What this server has digested since it started. */
export class Activity {
  readonly totals = { outputs: 0, compressed: 0, tokensBefore: 0, tokensAfter: 0, recentIds: [] as string[] };

  add({ compressed, tokensBefore, tokensAfter, id }: CompressReport): void {
    const { totals } = this;
    totals.outputs++;
    totals.compressed += Number(compressed);
    totals.tokensBefore += tokensBefore;
    totals.tokensAfter += tokensAfter;
    if (id) totals.recentIds = [...new Set([id, ...totals.recentIds])].slice(0, RECENT_IDS);
  }
}

/** What one call of a tool has beside its arguments. */
export interface Call {
  workspace: Workspace;
  activity: Activity;
  signal: AbortSignal;
  /** Tells a client that asked for it how the call is going. */
  progress(message: string): void;
}
