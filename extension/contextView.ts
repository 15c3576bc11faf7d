/** Shows what the model would be given at the cursor, in a document that is never saved or indexed. */

import * as vscode from "vscode";
import type { Server } from "./server";

export const CONTEXT_SCHEME = "reticent-context";

const VIEW = vscode.Uri.from({ scheme: CONTEXT_SCHEME, path: "Reticent Context.txt" });

export class ContextView implements vscode.TextDocumentContentProvider {
  private text = "";
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(): string {
    return this.text;
  }

  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("Put the cursor in a file first.");
    const { line, character } = editor.selection.active;
    const uri = editor.document.uri.toString();
    this.text = await this.server.execute<string>("showContext", uri, { line, character });
    this.changed.fire(VIEW);
    await vscode.window.showTextDocument(VIEW, { viewColumn: vscode.ViewColumn.Beside });
  }
}
