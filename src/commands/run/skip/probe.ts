import { launchOf } from "../../../system/launch.ts";

const TIMEOUT_MS = 5000;

/** What a command prints, with one character for each byte. It throws if the command fails or is slow. */
export async function outputOf(argv: string[], cwd: string): Promise<string> {
  const child = Bun.spawn({ ...launchOf(argv, cwd), cwd, stdio: ["ignore", "pipe", "ignore"] });
  // Killing a shell does not close a pipe that its children hold, so the wait ends by itself.
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    child.kill("SIGKILL");
    late.reject(new Error(`${argv[0]} took too long`));
  }, TIMEOUT_MS);
  try {
    const ended = Promise.all([new Response(child.stdout).arrayBuffer(), child.exited]);
    const [output, status] = await Promise.race([ended, late.promise]);
    if (status !== 0) throw new Error(`${argv[0]} exited with ${status}`);
    return Buffer.from(output).toString("latin1");
  } finally {
    clearTimeout(timer);
  }
}
