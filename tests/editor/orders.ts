/** Code that repeats itself so plainly that the shipped gate shows the workspace's suggestion. */

import type { Editor } from "./editor";

const ORDERS = ["cart", "invoice", "refund", "quote"]
  .map(
    (kind) => `def load_${kind}(connection, customer):
    rows = connection.execute(QUERIES["${kind}"], customer.id).fetchall()
    return [Line.from_row(row) for row in rows]`,
  )
  .join("\n\n\n");

export async function completesOrders(editor: Editor): Promise<void> {
  await editor.edit(ORDERS.replace(/ row in rows\]$/, "▮"), "orders*.py");
  await editor.type(" ");
  await editor.shows(/for ‹row in rows\]›$/);
}
