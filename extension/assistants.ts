/** Notices other extensions that show ghost text. They race with ours, and only one is displayed. */

import * as vscode from "vscode";
import { saveSettings } from "./settings";

/** Extension ids, each with the setting that switches its completions off, if it has one. */
const ASSISTANTS: Record<string, string | null> = {
  "GitHub.copilot": "github.copilot.enable.*",
  "GitHub.copilot-chat": "github.copilot.enable.*",
  "Continue.continue": "continue.enableTabAutocomplete",
  "Codeium.codeium": "codeium.enableConfig.*",
  "ggml-org.llama-vscode": "llama-vscode.enabled",
  "rjmacarthy.twinny": "twinny.autoSuggestEnabled",
  "TabbyML.vscode-tabby": null,
  "TabNine.tabnine-vscode": null,
  "Supermaven.supermaven": null,
};

export function noticeAssistants(state: vscode.Memento): void {
  const settings = vscode.workspace.getConfiguration();
  for (const [id, setting] of Object.entries(ASSISTANTS)) {
    const extension = vscode.extensions.getExtension(id);
    if (!extension || (setting && settings.get(setting) === false)) continue;
    void mentionOnce(extension, state);
  }
}

async function mentionOnce(
  { id, packageJSON }: vscode.Extension<unknown>,
  state: vscode.Memento,
): Promise<void> {
  if (state.get(`mentioned ${id}`)) return;
  await state.update(`mentioned ${id}`, true);
  const name = (packageJSON as { displayName?: string }).displayName ?? id;
  const choice = await vscode.window.showInformationMessage(
    `${name} also suggests code. VS Code shows one suggestion at a time, and Reticent can't hold back another extension's.`,
    `Manage ${name}`,
    "Use Reticent on Request",
    "Keep Both",
  );
  if (choice === `Manage ${name}`) await vscode.commands.executeCommand("extension.open", id);
  if (choice === "Use Reticent on Request") await saveSettings({ "gate.mode": "manual" });
}
