import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const INSIDE = `
PATH="$PATH:/usr/sbin" ip link set lo up
socat "TCP-LISTEN:$1,bind=127.0.0.1,fork,reuseaddr" "UNIX-CONNECT:$2" </dev/null >/dev/null 2>&1 &
until grep -q ' 0A ' /proc/net/tcp; do sleep 0.01; done
shift 2
"$@"`;

/**
 * Starts `argv` with only `env`, in a network namespace whose loopback reaches one thing: the server
 * at `url` on this machine's loopback. Every process that it starts ends with it.
 */
export function spawnOffline(argv, { url, cwd, env, stdin = "ignore", timeout = 170_000 }) {
  const { port } = new URL(url);
  const folder = mkdtempSync(join(tmpdir(), "relay-"));
  const socket = join(folder, "socket");
  const relay = createServer((inner) => {
    const outer = connect(Number(port), "127.0.0.1");
    inner.on("error", () => outer.destroy()).pipe(outer);
    outer.on("error", () => inner.destroy()).pipe(inner);
  }).listen(socket);

  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  const unshare = ["unshare", ...asRoot, "--net", "--pid", "--mount-proc", "--kill-child"];
  const child = Bun.spawn([...unshare, "sh", "-c", INSIDE, "sh", port, socket, ...argv], {
    cwd,
    env,
    stdin,
    stderr: "pipe",
    timeout,
    killSignal: "SIGKILL",
  });
  child.exited.then(() => {
    relay.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return child;
}
