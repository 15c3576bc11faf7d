/** Builds the extension, shows one real completion, and opens an editor: `npm start [-- FOLDER]`. */

import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { inVenv, ROOT, run, runNode, TOOLS, VSIX } from "./checkout";
import { CodeServer } from "./codeServer";
import { SAMPLE } from "./sample";

const folder = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? ROOT);
// The extension then uses the checkout's environment, and builds none of its own.
const env = { RETICENT_PYTHON: inVenv("python") };

function completeSample(): void {
  const sample = join(TOOLS, "sample");
  mkdirSync(sample, { recursive: true });
  writeFileSync(join(sample, "orders.py"), SAMPLE);
  const lines = SAMPLE.split("\n");
  const place = `orders.py:${lines.length}:${(lines.at(-1) ?? "").length + 1}`;
  console.log(`\n${SAMPLE}▮\n\n$ reticent complete ${place}`);
  run(inVenv("reticent"), "complete", join(sample, place), "--workspace", sample);
}

function desktop(...args: string[]): boolean {
  // On Windows, `code` is a script that needs a shell.
  const shell = process.platform === "win32";
  const quoted = shell ? args.map((arg) => `"${arg}"`) : args;
  return spawnSync("code", quoted, { shell, env: { ...process.env, ...env } }).status === 0;
}

async function openInBrowser(): Promise<void> {
  const editor = new CodeServer(join(TOOLS, "editor"));
  editor.install(VSIX);
  const password = randomBytes(12).toString("base64url");
  const { url, process: child } = await editor.start({ ...env, PASSWORD: password }, folder);
  process.once("SIGTERM", () => child.kill());
  console.log(`\nOpen ${url} with the password ${password}\nCtrl+C stops the editor.`);
}

runNode("tsx/dist/cli.mjs", "scripts/package.ts");
completeSample();
if (desktop("--install-extension", VSIX, "--force") && desktop("--new-window", folder)) {
  console.log("\nVS Code is opening, with Reticent installed.");
} else {
  void openInBrowser();
}
