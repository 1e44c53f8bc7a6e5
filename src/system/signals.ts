import type { Subprocess } from "bun";
import { orNothing } from "./errors.ts";
import { libc } from "./libc.ts";
import { IS_WINDOWS } from "./windows.ts";

type Signal = NodeJS.Signals;

const SIGNALS: Signal[] = IS_WINDOWS
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM"];
const SIGHUP = 1;
const SIG_IGN = 1;
/** `timeout` and service managers signal the processes of a group one after another, within this time. */
const SETTLE_MS = 20;

/** Whether this process was started under `nohup`. Ask before listening for the signal. */
export function ignoresHangup(): boolean {
  const before = libc()?.signal(SIGHUP, SIG_IGN) ?? 0;
  libc()?.signal(SIGHUP, before);
  return Number(before) === SIG_IGN;
}

/** Listens for the signals that would end this process. Returns the function that stops listening. */
export function onSignals(listener: (signal: Signal) => void, { hangup }: { hangup: boolean }): () => void {
  const signals = SIGNALS.filter((signal) => hangup || signal !== "SIGHUP");
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}

/**
 * Passes on to a child the signals that were sent to this process alone. One that went to the whole process group,
 * as Ctrl-C does, has reached the child already, and many programs take a second one for "quit at once".
 *
 * The system does not say which of the two a signal was. So an idle shell waits in the group as a witness: if the
 * signal ended it too, it went to the group. On Windows, every signal goes to all that share the console.
 */
export class SignalRelay {
  private witness?: Subprocess<"pipe">;
  private readonly heard = new Set<Signal>();
  private settling?: Promise<void>;

  /** Create it before the child, which may signal its group at once. */
  constructor(private readonly nohup: boolean) {
    this.witness = this.startWitness();
  }

  relay(signal: Signal, child: Subprocess): void {
    if (IS_WINDOWS || child.exitCode !== null || child.signalCode !== null) return;
    this.heard.add(signal);
    this.settling ??= Bun.sleep(SETTLE_MS).then(() => this.settle(child));
  }

  /** Call it once the child has ended. It waits for the witness, which a container without an init would never reap. */
  async close(): Promise<void> {
    await this.settling;
    await endedBySignal(this.witness);
  }

  private startWitness(): Subprocess<"pipe"> | undefined {
    if (IS_WINDOWS) return undefined;
    // Left to itself, bash ignores SIGQUIT, and dash dumps core.
    const script = `${this.nohup ? "trap '' HUP; " : ""}trap 'exit 131' QUIT; read _; exit 0`;
    return orNothing(() => Bun.spawn(["/bin/sh", "-c", script], { env: {}, stdio: ["pipe", "ignore", "ignore"] }));
  }

  private async settle(child: Subprocess): Promise<void> {
    const [signals, witness] = [[...this.heard], this.witness];
    this.heard.clear();
    [this.witness, this.settling] = [this.startWitness(), undefined];
    const hasArrived = (await endedBySignal(witness)) && libc()?.getpgid(child.pid) === libc()?.getpgid(0);
    if (!hasArrived) for (const signal of signals) child.kill(signal);
  }
}

/** Ends a witness's input. A signal that is already on its way takes effect first. */
async function endedBySignal(witness?: Subprocess<"pipe">): Promise<boolean> {
  if (!witness) return false;
  witness.stdin.end();
  return (await witness.exited) !== 0;
}
