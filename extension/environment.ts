/** Gives the interpreter that runs Reticent, installing the bundled wheel if need be. */

import { createHash } from "node:crypto";
import { readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { version } from "../package.json";
import { findPython, runPython } from "./python";
import { proxyVariables, userSetting } from "./settings";

/** After an upgrade, a window that is still open goes on using the old environment. */
const KEEP_UNUSED_MS = 7 * 24 * 60 * 60 * 1000;

export async function prepareEnvironment(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<string> {
  const chosen = (userSetting("python") as string | undefined) || process.env.RETICENT_PYTHON;
  const python = await findPython(chosen, (line) => log.info(line));
  if (chosen && python.reticent === version) {
    log.info(`Using ${python.executable}, which was chosen and has Reticent ${version}.`);
    return python.executable;
  }

  const bundle = [
    context.asAbsolutePath("requirements/runtime.txt"),
    context.asAbsolutePath(`dist/reticent-${version}-py3-none-any.whl`),
  ];
  const environments = join(context.globalStorageUri.fsPath, "environments");
  const folder = join(environments, await digest(bundle));
  log.info(`Using the bundled Reticent ${version} in ${folder}, from ${python.executable}.`);
  const interpreter = await install(
    python.executable,
    [context.asAbsolutePath("extension/install.py"), folder, ...bundle],
    log,
  );
  await utimes(folder, new Date(), new Date());
  removeUnused(environments).catch((error: unknown) => log.warn(String(error)));
  return interpreter;
}

async function digest(files: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const file of files) hash.update(await readFile(file));
  // Short, because Windows limits the length of a path.
  return hash.digest("hex").slice(0, 8);
}

/** The installer is silent when there is nothing to do, and then no notification appears. */
function install(python: string, args: string[], log: vscode.LogOutputChannel): Promise<string> {
  let notification: vscode.Progress<{ message: string }> | undefined;
  const installing = runPython(python, args, {
    env: proxyVariables(),
    onStderr(message) {
      log.info(message);
      if (!notification) {
        void vscode.window.withProgress(
          { location: vscode.ProgressLocation.Notification, title: "Setting up Reticent" },
          (progress) => {
            notification = progress;
            return Promise.allSettled([installing]);
          },
        );
      }
      notification?.report({ message });
    },
  });
  return installing;
}

async function removeUnused(environments: string): Promise<void> {
  for (const entry of await readdir(environments, { withFileTypes: true })) {
    const folder = join(environments, entry.name);
    if (entry.isDirectory() && Date.now() - (await stat(folder)).mtimeMs > KEEP_UNUSED_MS) {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
