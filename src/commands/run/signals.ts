import { isInForeground } from "./libc.ts";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM"] as const;

/** A terminal sends these to the command itself, and many programs take a second one for "quit at once". */
export function cameFromKeyboard(signal: NodeJS.Signals): boolean {
  return (signal === "SIGINT" || signal === "SIGQUIT") && [0, 1, 2].some(isInForeground);
}

/** Listens for the signals that would end this process. Returns the function that stops listening. */
export function onSignals(listener: (signal: NodeJS.Signals) => void, { hangup }: { hangup: boolean }): () => void {
  const signals = SIGNALS.slice(hangup ? 0 : 1);
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}
