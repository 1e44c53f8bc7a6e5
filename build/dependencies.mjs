// `npm install --global` runs `prepare` in a clone without installing what the build needs, Bun included.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;

if (isGlobal === "true" && copies !== "true" && /[\\/]git-clone\w+$/.test(process.cwd())) {
  console.error(
    "npm would link tc to a temporary clone, and then delete that. Run `npm pack URL`, and install that file.",
  );
  process.exit(1);
}
if (!existsSync("node_modules/bun")) {
  execSync("npm ci --no-global --location=project --include=dev --no-audit --no-fund", { stdio: "inherit" });
}
