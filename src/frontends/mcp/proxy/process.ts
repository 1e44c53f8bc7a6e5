import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import { messageOf, UserError } from "../../../system/errors.ts";

const KILL_AFTER_MS = 1000;
const HAS_GROUPS = process.platform !== "win32";

/** The proxied server. It gets a process group of its own, since launchers such as npx pass no signal on. */
export class ServerProcess {
  /** The exit status, as a shell reports it. */
  readonly exited: Promise<number>;

  private constructor(readonly child: ChildProcessByStdio<Writable, Readable, null>) {
    // A write to a server that has gone needs no report: its exit status tells the story.
    child.stdin.on("error", () => {});
    this.exited = new Promise((resolve) =>
      child.once("exit", (code, signal) => {
        // What it left behind would hold its output open.
        this.signal("SIGKILL");
        resolve(signal ? 128 + constants.signals[signal] : (code ?? 1));
      }),
    );
  }

  static async start([program, ...args]: readonly string[]): Promise<ServerProcess> {
    try {
      const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"], detached: HAS_GROUPS });
      await once(child, "spawn");
      return new ServerProcess(child);
    } catch (error) {
      throw new UserError(`cannot start ${program}: ${messageOf(error)}`);
    }
  }

  /** Asks the whole group to end, and then ends it. */
  stop(signal: NodeJS.Signals = "SIGTERM"): void {
    this.signal(signal);
    setTimeout(() => this.signal("SIGKILL"), KILL_AFTER_MS);
  }

  private signal(signal: NodeJS.Signals): void {
    try {
      process.kill(Number(this.child.pid) * (HAS_GROUPS ? -1 : 1), signal);
    } catch {
      // Nothing of the group is left.
    }
  }
}
