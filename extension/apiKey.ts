/** Keeps API keys in the editor's secret storage, one for each server, so that none sees another's. */

import * as vscode from "vscode";
import { type Backend, serverSettings } from "./settings";

/** Without a stored key, the variable is inherited from the editor's own environment. */
export async function apiKeyVariables(
  secrets: vscode.SecretStorage,
  backend: Backend,
): Promise<NodeJS.ProcessEnv> {
  const key = await secrets.get(serverName(backend));
  return key ? { RETICENT_API_KEY: key } : {};
}

/** Resolves to false if the user cancels. An empty answer changes nothing. */
export async function askForApiKey(
  secrets: vscode.SecretStorage,
  backend = serverSettings().backend,
): Promise<boolean> {
  const key = await vscode.window.showInputBox({
    title: `API key for ${serverName(backend)}`,
    prompt: "Leave it empty if the server needs none, or to keep the stored one.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key?.trim()) await secrets.store(serverName(backend), key.trim());
  return key !== undefined;
}

export async function clearApiKey(secrets: vscode.SecretStorage): Promise<void> {
  const name = serverName(serverSettings().backend);
  await secrets.delete(name);
  void vscode.window.showInformationMessage(`No API key is stored for ${name} now.`);
}

function serverName({ url, kind = "workspace" }: Backend): string {
  return url && URL.canParse(url) ? new URL(url).origin : kind;
}
