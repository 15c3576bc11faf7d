/** Gets a Chromium for the editor tests: from the PATH, else from apt as root, else Playwright's. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run, runNode } from "./checkout";

export function chromiumOnPath(): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);
}

export function installChromium(): void {
  if (chromiumOnPath()) return;
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core");
  }
  // Ubuntu's package is only a pointer to a snap.
  if (!chromiumOnPath()) runNode("playwright/cli.js", "install", "chromium");
}
