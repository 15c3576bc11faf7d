/** "Choose Model": the questions around `reticent model`, which does the work. */

import * as vscode from "vscode";
import { contributes } from "../package.json";
import { askForApiKey } from "./apiKey";
import { type Cli, withCancellation } from "./cli";
import { type Backend, proxyVariables, saveSettings, serverSettings } from "./settings";

interface Offer {
  id: string;
  name: string;
  note: string;
  repository: string;
  bytes: number;
  default: boolean;
  path: string | null;
}

interface Choice extends vscode.QuickPickItem {
  /** Resolves to nothing if the user cancels. */
  choose(): Backend | Promise<Backend | undefined>;
}

const SERVERS = [
  { label: "llama.cpp", backend: { kind: "llamacpp", url: "http://localhost:8080" } },
  { label: "Ollama", backend: { kind: "ollama", url: "http://localhost:11434" } },
  { label: "OpenAI-compatible", backend: { kind: "openai", url: "http://localhost:8000" } },
  { label: "Mistral", backend: { kind: "mistral", url: "https://api.mistral.ai" } },
];

/** So that nothing of the last backend carries over to the next. */
const BLANK: Backend = { url: undefined, model: undefined, template: undefined };

const OFFERED = "offeredModel";

export async function offerModelOnce(state: vscode.Memento): Promise<void> {
  if (state.get(OFFERED) || serverSettings().backend.kind) return;
  await state.update(OFFERED, true);
  const choice = await vscode.window.showInformationMessage(
    "Reticent is suggesting from your workspace's own code. A language model suggests more.",
    "Choose Model",
  );
  if (choice) await vscode.commands.executeCommand("reticent.chooseModel");
}

export async function chooseModel(cli: Cli, secrets: vscode.SecretStorage): Promise<void> {
  const choice = await vscode.window.showQuickPick(choices(cli, secrets), {
    title: "What should write suggestions?",
    ignoreFocusOut: true,
  });
  const chosen = await choice?.choose();
  if (!chosen) return;
  const backend = { ...BLANK, ...chosen };
  if (backend.kind !== "workspace" && !(await tryOut(cli, backend))) return;
  // The steps are saved one by one. Until the last, no server is paired with another's settings.
  await saveSettings({ "backend.kind": "workspace" });
  const { url, model, template, kind } = backend;
  await saveSettings({
    "backend.url": url,
    "backend.model": model,
    "backend.template": template,
    "backend.kind": kind,
  });
}

async function choices(cli: Cli, secrets: vscode.SecretStorage): Promise<Choice[]> {
  const offers = JSON.parse(
    await cli.run(["model", "offers", "--json"], { backend: BLANK }),
  ) as Offer[];
  return [
    ...offers.map((offer) => ({
      label: offer.name,
      description: `${offer.path ? "downloaded" : megabytes(offer.bytes)}${offer.default ? ", recommended" : ""}`,
      detail: offer.note,
      choose: () => download(cli, offer),
    })),
    { label: "A GGUF file", detail: "A model that you already have.", choose: pickFile },
    {
      label: "A model server",
      detail: SERVERS.map(({ label }) => label).join(", "),
      choose: () => connect(cli, secrets),
    },
    {
      label: "No model",
      detail: "Suggest from the workspace's own code.",
      choose: () => ({ kind: "workspace" }),
    },
  ];
}

async function download(cli: Cli, offer: Offer): Promise<Backend | undefined> {
  if (offer.path) return { kind: "embedded", model: offer.path };
  const consent = await vscode.window.showInformationMessage(
    `Download ${offer.name} (${megabytes(offer.bytes)})?`,
    { modal: true, detail: `From huggingface.co/${offer.repository}. It runs on this machine.` },
    "Download",
  );
  if (!consent) return;
  let model: string | undefined;
  let shown = 0;
  await withCancellation(`Downloading ${offer.name}`, (signal, progress) =>
    cli.run(["model", "download", offer.id, "--yes", "--json"], {
      signal,
      backend: BLANK,
      env: proxyVariables(),
      onStdout(line) {
        const event = JSON.parse(line) as { done: number; total: number } | { path: string };
        if ("path" in event) {
          model = event.path;
          return;
        }
        const message = `${megabytes(event.done)} of ${megabytes(event.total)}`;
        progress.report({ message, increment: (100 * (event.done - shown)) / event.total });
        shown = event.done;
      },
    }),
  );
  return { kind: "embedded", model };
}

async function pickFile(): Promise<Backend | undefined> {
  const files = await vscode.window.showOpenDialog({
    title: "Choose Model",
    filters: { "GGUF model": ["gguf"] },
  });
  return files?.[0] && { kind: "embedded", model: files[0].fsPath };
}

async function connect(cli: Cli, secrets: vscode.SecretStorage): Promise<Backend | undefined> {
  const server = await vscode.window.showQuickPick(SERVERS, { title: "Which kind of server?" });
  if (!server) return;
  const url = await vscode.window.showInputBox({
    title: "The server's address",
    prompt: "Your code will be sent there.",
    value: server.backend.url,
    ignoreFocusOut: true,
  });
  const backend = { ...BLANK, ...server.backend, url: url?.trim() };
  if (!backend.url || !(await askForApiKey(secrets, backend))) return;

  const list = await cli.runVisibly("Listing models", ["model", "list", "--json"], { backend });
  const models = JSON.parse(list) as { name: string; warning: string | null }[];
  if (!models.length) throw new Error("The server has no models. Load one, and choose again.");
  const model = await vscode.window.showQuickPick(
    models.map(({ name, warning }) => ({
      label: name,
      detail: warning ? `$(warning) ${warning}` : undefined,
    })),
    { title: "Which model?", ignoreFocusOut: true },
  );
  if (!model) return;
  if (backend.kind !== "openai") return { ...backend, model: model.label };
  const templates = contributes.configuration.properties["reticent.backend.template"];
  const template = await vscode.window.showQuickPick(
    templates.enum.map((value) => ({ value, label: value || "Leave it to the server" })),
    { title: "Which fill-in-the-middle template? vLLM needs one.", ignoreFocusOut: true },
  );
  return template && { ...backend, model: model.label, template: template.value };
}

/** A backend that can't complete is never saved, and a doubtful one only if the user says so. */
async function tryOut(cli: Cli, backend: Backend): Promise<boolean> {
  const { seconds, warning } = JSON.parse(
    await cli.runVisibly("Trying a completion", ["model", "try", "--json"], { backend }),
  ) as { seconds: number; warning: string | null };
  if (warning && !(await vscode.window.showWarningMessage(warning, { modal: true }, "Use It"))) {
    return false;
  }
  void vscode.window.showInformationMessage(`The model works. It took ${seconds.toFixed(1)} s.`);
  return true;
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}
