// The app around the code of docs/clients.md. It prints a line of JSON for each thing that it is told.
import { EventSource } from "eventsource";
import WebSocket from "ws";

globalThis.WebSocket = WebSocket;

const print = (value) => console.log(JSON.stringify(value));
const token = process.env.PITBOARD_TOKEN;
const show = (board) => print({ board });
const report = () => print({ told: "report" });
const signInAgain = () => print({ told: "signInAgain" });

// The snippets' waits are checked against their stated cap, and then cut short.
function setTimeout(action, ms) {
  if (!(ms > 0 && ms <= 10_000)) throw new Error(`a snippet waits for ${ms} ms`);
  return globalThis.setTimeout(action, ms / 100);
}
