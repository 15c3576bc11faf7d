/** Shows the server's state, its reason and today's counts, and the review hint beside them. */

import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";

const LABELS: Record<Status["state"], string> = {
  ready: "$(comment) Reticent",
  holding: "$(eye-closed) Reticent: held back",
  waiting: "$(loading~spin) Reticent",
  paused: "$(debug-pause) Reticent: paused",
  manual: "$(comment) Reticent: manual",
  off: "$(comment) Reticent: gate off",
  problem: "$(warning) Reticent",
};

export function showStatus(server: Server): { dispose(): unknown }[] {
  const main = createItem("status", "Reticent", "reticent.menu");
  const review = createItem("review", "Reticent Review Hint", "reticent.answerReviewHint");
  const warning = new vscode.ThemeColor("statusBarItem.warningBackground");
  main.show();
  return [
    main,
    review,
    server.onStatus((status) => {
      main.text = LABELS[status.state];
      main.tooltip = describe(status).join("\n");
      main.backgroundColor = status.state === "problem" ? warning : undefined;
      review.text = "$(eye) Still reading?";
      review.tooltip = status.reviewHint ?? undefined;
      if (status.reviewHint) review.show();
      else review.hide();
    }),
  ];
}

export function describe({ message, today, source, gate }: Status): string[] {
  const counts =
    today &&
    `Today: ${today.shown} shown, ${today.accepted} accepted, ${today.hidden} hidden, ${today.skipped} skipped.`;
  return [message, counts, source && `Source: ${source}`, gate && `Gate: ${gate}`].filter(
    (line): line is string => Boolean(line),
  );
}

function createItem(id: string, name: string, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right);
  return Object.assign(item, { name, command });
}
