import { SAMPLE } from "../../scripts/sample";
import type { Editor } from "./editor";

export async function completesOrders(editor: Editor): Promise<void> {
  await editor.edit(`${SAMPLE.trimEnd()}▮`, "orders*.py");
  await editor.type(" ");
  await editor.shows(/for ‹row in rows\]›$/);
}
