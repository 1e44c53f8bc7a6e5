// Settings that an administrator pushes through the system's own store: a profile on macOS, the registry on Windows.
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { orNothing } from "./errors.ts";

export interface Policy {
  /** The file or the registry key. */
  source: string;
  json: string;
}

const PROFILES = "/Library/Managed Preferences";

const outputOf = (argv: string[]): string => orNothing(() => Bun.spawnSync(argv).stdout.toString()) ?? "";

function fromProfile(source: string): Policy {
  return { source, json: existsSync(source) ? outputOf(["plutil", "-convert", "json", "-o", "-", source]) : "" };
}

function fromRegistry(source: string): Policy {
  const listing = outputOf(["reg", "query", source, "/v", "Settings"]);
  return { source, json: /\bREG_(?:EXPAND_)?SZ\s+(.*)/s.exec(listing)?.[1] ?? "" };
}

/** The policies for the program with this preference domain on macOS, or this key under `Policies` on Windows. */
export function managedPolicies(domain: string, key: string): Policy[] {
  const policies: Policy[] = [];
  if (process.platform === "darwin") {
    const folders = [PROFILES, `${PROFILES}/${userInfo().username}`];
    policies.push(...folders.map((folder) => fromProfile(`${folder}/${domain}.plist`)));
  }
  if (process.platform === "win32") {
    policies.push(...["HKCU", "HKLM"].map((hive) => fromRegistry(`${hive}\\SOFTWARE\\Policies\\${key}`)));
  }
  return policies.filter(({ json }) => json.trim());
}
