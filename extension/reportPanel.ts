/** Shows the page that `reticent report` writes, and applies the setting chosen on it. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { type Cli, withPrivateFolder } from "./cli";
import { saveSettings } from "./settings";

export class ReportPanel {
  private panel?: vscode.WebviewPanel;

  constructor(private readonly cli: Cli) {}

  async show(): Promise<void> {
    const page = await withPrivateFolder(async (folder) => {
      const file = join(folder, "report.html");
      await this.cli.runVisibly("Writing the report", ["report", "--panel", "-o", file]);
      return readFile(file, "utf8");
    });
    this.panel ??= this.create();
    // The page brings its own content security policy, which allows nothing from the network.
    this.panel.webview.html = page;
    this.panel.reveal();
  }

  async applyEagerness(promises: { minRejected: number; maxLost: number }): Promise<void> {
    await saveSettings({
      "gate.minRejected": promises.minRejected,
      "gate.maxLost": promises.maxLost,
    });
    await this.show();
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "reticent.report",
      "Reticent Report",
      vscode.ViewColumn.Active,
      {
        localResourceRoots: [],
        enableCommandUris: ["reticent.applyEagerness"],
      },
    );
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
