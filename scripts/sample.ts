/** Code that repeats itself so plainly that the shipped gate shows what comes next. */

const loader = (kind: string) => `def load_${kind}(connection, customer):
    rows = connection.execute(QUERIES["${kind}"], customer.id).fetchall()
    return [Line.from_row(row) for row in rows]`;

export const SAMPLE = ["cart", "invoice", "refund", "quote"]
  .map(loader)
  .join("\n\n\n")
  .replace(/row in rows\]$/, "");
