// Runs the GraphQL over HTTP audits against PITBOARD_URL, and prints each one's outcome as JSON.
import { auditServer } from "graphql-http";

const results = await auditServer({ url: `${process.env.PITBOARD_URL}/graphql` });
for (const { id, name, status, reason } of results) {
  console.log(JSON.stringify({ id, name, status, reason }));
}
