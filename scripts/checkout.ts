/** Where things are in a checkout, and how its scripts run a program. */

import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { version } from "../package.json";

export const ROOT = resolve(__dirname, "..");
export const TOOLS = join(ROOT, ".tools");
export const VSIX = join(ROOT, `reticent-${version}.vsix`);

export function inVenv(program: string): string {
  return join(ROOT, ".venv", process.platform === "win32" ? "Scripts" : "bin", program);
}

/** Shows the program's output, and ends the script if the program fails. */
export function run(program: string, ...args: string[]): void {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs the script of a Node package directly, as Windows can't start its `.cmd` without a shell. */
export function runNode(script: string, ...args: string[]): void {
  run(process.execPath, join(ROOT, "node_modules", script), ...args);
}

/** Runs one of the checkout's Python modules, and returns what it prints. */
export function askPython(module: string, ...args: string[]): string {
  return execFileSync(inVenv("python"), ["-m", module, ...args], {
    cwd: ROOT,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}
