/** Runs code-server, which is VS Code in a browser, with its data in a folder of ours. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { askPython } from "./checkout";

const RELEASE = "code-server=4.114";

export class CodeServer {
  private readonly node: string;
  private readonly args: string[];

  constructor(folder: string) {
    const prefix = askPython("scripts.conda", RELEASE);
    // Not through conda's wrapper script, which breaks on a path with a space.
    this.node = join(prefix, "bin/node");
    this.args = [
      join(prefix, "share/code-server/out/node/entry.js"),
      `--config=${join(folder, "config.yaml")}`,
      `--user-data-dir=${join(folder, "data")}`,
      `--extensions-dir=${join(folder, "extensions")}`,
    ];
  }

  install(...vsixes: string[]): void {
    const installs = vsixes.map((vsix) => `--install-extension=${vsix}`);
    execFileSync(this.node, [...this.args, ...installs, "--force"], { env: environment({}) });
  }

  /** Listens on a free loopback port. The password is in `config.yaml`, unless `env` has one. */
  async start(
    env: NodeJS.ProcessEnv,
    ...flags: string[]
  ): Promise<{ url: string; process: ChildProcess }> {
    const quiet = ["telemetry", "update-check", "getting-started-override"];
    const child = spawn(
      this.node,
      [...this.args, "--bind-addr=127.0.0.1:0", ...quiet.map((x) => `--disable-${x}`), ...flags],
      { env: environment(env), stdio: ["ignore", "pipe", "ignore"] },
    );
    for await (const line of createInterface(child.stdout)) {
      const url = /listening on (http:\S+)/.exec(line)?.[1];
      if (!url) continue;
      setImmediate(() => child.stdout.resume());
      return { url, process: child };
    }
    throw new Error("code-server stopped before it was listening.");
  }
}

function environment(extra: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Without a gallery it asks no marketplace, and PORT would outrank the address given here.
  return { ...process.env, EXTENSIONS_GALLERY: "{}", PORT: undefined, ...extra };
}
