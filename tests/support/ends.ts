/** Resolves once the process has gone. If it stays, the test runs out of time. */
export async function ends(pid) {
  const state = () => Bun.spawnSync(["ps", "-o", "stat=", "-p", `${pid}`.trim()]).stdout.toString();
  while (/^\s*[^Z\s]/.test(state())) await Bun.sleep(10);
  return true;
}
