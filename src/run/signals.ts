import { isInForeground } from "./system.ts";

const FORWARDED = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM"] as const;

/** A terminal sends these to the command itself, and many programs take a second one for "quit at once". */
function cameFromKeyboard(signal: NodeJS.Signals): boolean {
  return (signal === "SIGINT" || signal === "SIGQUIT") && [0, 1, 2].some(isInForeground);
}

/** Passes this process's signals to `kill` instead of dying of them. Returns the function that ends this. */
export function forwardSignals(kill: (signal: NodeJS.Signals) => void, onSignal: () => void): () => void {
  const forward = (signal: NodeJS.Signals): void => {
    if (!cameFromKeyboard(signal)) kill(signal);
    onSignal();
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  return () => {
    for (const signal of FORWARDED) process.off(signal, forward);
  };
}
