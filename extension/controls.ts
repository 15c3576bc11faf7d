/** The commands that say when to suggest: the override, pause, snooze, mode and languages. */

import * as vscode from "vscode";
import { contributes } from "../package.json";
import { DOCUMENTS } from "./protocol";
import type { Server } from "./server";
import { saveSettings, userSetting } from "./settings";
import { describe } from "./statusBar";

const SNOOZES = [
  { label: "5 minutes", seconds: 5 * 60 },
  { label: "30 minutes", seconds: 30 * 60 },
  { label: "2 hours", seconds: 2 * 60 * 60 },
];

const MODES = [
  { label: "auto", detail: "Hold back the suggestions that you would reject." },
  { label: "off", detail: "Show every suggestion, and still learn." },
  { label: "manual", detail: "Suggest only when you ask." },
];

export async function override(server: Server): Promise<void> {
  const obstacle = whyNoOverride(server);
  if (obstacle) {
    void vscode.window.showInformationMessage(obstacle);
    return;
  }
  // An open suggest list would hide the answer, and VS Code would reuse its last, empty one.
  await vscode.commands.executeCommand("hideSuggestWidget");
  await vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
  await vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
}

function whyNoOverride(server: Server): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  if (!server.isRunning) return server.status.message;
  if (!document || !vscode.languages.match(DOCUMENTS, document)) {
    return "Reticent suggests in files and notebook cells. Put the cursor in one.";
  }
  return undefined;
}

export async function showMenu(server: Server): Promise<void> {
  const needless = [
    "reticent.menu",
    `reticent.${server.status.state === "paused" ? "pause" : "resume"}`,
  ];
  const [message, counts] = describe(server.status);
  const choice = await vscode.window.showQuickPick(
    contributes.commands
      .filter(({ command }) => !needless.includes(command))
      .map(({ command, title }) => ({ command, label: title })),
    { title: message, placeHolder: counts },
  );
  if (choice) await vscode.commands.executeCommand(choice.command);
}

export async function explain(server: Server): Promise<void> {
  const reasons = await server.execute<string[]>("explain");
  if (!reasons.length) throw new Error("The gate has made no decision here yet.");
  await vscode.window.showQuickPick(reasons, { title: "Why the last decision went as it did" });
}

export async function snooze(server: Server): Promise<void> {
  const choice = await vscode.window.showQuickPick(SNOOZES, { title: "Stay quiet for" });
  if (choice) await server.execute("pause", choice.seconds);
}

export async function changeMode(): Promise<void> {
  const current = vscode.workspace.getConfiguration("reticent").get("gate.mode");
  const choice = await vscode.window.showQuickPick(
    MODES.map((mode) => ({ ...mode, description: mode.label === current ? "current" : "" })),
    { title: "The gate's mode" },
  );
  if (choice) await saveSettings({ "gate.mode": choice.label });
}

export async function toggleLanguage(): Promise<void> {
  const language = vscode.window.activeTextEditor?.document.languageId;
  if (!language) throw new Error("Open a file in the language that you want to switch.");
  const switches = (userSetting("languages") ?? {}) as Record<string, boolean>;
  const on = !(switches[language] ?? switches["*"] ?? true);
  await saveSettings({ languages: { ...switches, [language]: on } });
  void vscode.window.showInformationMessage(`Reticent is ${on ? "on" : "off"} for ${language}.`);
}

export async function answerReviewHint(server: Server): Promise<void> {
  const choice = await vscode.window.showQuickPick(["Show Report", "Turn This Hint Off"], {
    title: server.status.reviewHint ?? undefined,
  });
  if (choice === "Show Report") await vscode.commands.executeCommand("reticent.showReport");
  if (choice === "Turn This Hint Off") await saveSettings({ "review.hint": false });
}
