// Follows the top 100 at PITBOARD_URL with the client that the argument names, set up as in
// docs/clients.md. Prints a line of JSON for the token's account, then one for each message.
import { createHash } from "node:crypto";

import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, gql } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { Client, cacheExchange, fetchExchange, subscriptionExchange } from "@urql/core";
import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const ME = "query Me { me { id } }";
const TOP = `subscription Top {
  board(board: {kind: PILOTS}) { entries(first: 100) { nodes { rank playerId pseudonym score grade } } }
}`;

const url = `${process.env.PITBOARD_URL}/graphql`;
const headers = { Authorization: `Bearer ${process.env.PITBOARD_TOKEN}` };
const sockets = createClient({
  url: url.replace("http", "ws"),
  webSocketImpl: WebSocket,
  connectionParams: () => headers,
  retryAttempts: Infinity,
  shouldRetry: () => true,
});

function print({ data, error, errors }) {
  if (error ?? errors) throw error ?? new Error(JSON.stringify(errors));
  console.log(JSON.stringify(data));
}

async function once(query) {
  return (await sockets.iterate({ query }).next()).value;
}

async function followWithUrql(options) {
  const urql = new Client({ url, fetchOptions: { headers }, ...options });
  print(await urql.query(ME, {}));
  urql.subscription(TOP, {}).subscribe(print);
}

const clients = {
  async "graphql-ws"() {
    const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true };
    buildClientSchema((await once(getIntrospectionQuery(everything))).data);
    print(await once(ME));
    for await (const result of sockets.iterate({ query: TOP })) print(result);
  },

  async apollo() {
    const sha256 = (text) => createHash("sha256").update(text).digest("hex");
    const apollo = new ApolloClient({
      cache: new InMemoryCache(),
      link: ApolloLink.split(
        ({ operationType }) => operationType === "subscription",
        new GraphQLWsLink(sockets),
        new PersistedQueryLink({ sha256, useGETForHashedQueries: true }).concat(new HttpLink({ uri: url, headers })),
      ),
    });
    print(await apollo.query({ query: gql(ME) }));
    apollo.subscribe({ query: gql(TOP) }).subscribe(print);
  },

  urql: () =>
    followWithUrql({
      exchanges: [
        cacheExchange,
        subscriptionExchange({
          forwardSubscription: (request) => ({
            subscribe: (sink) => ({ unsubscribe: sockets.subscribe(request, sink) }),
          }),
        }),
        fetchExchange,
      ],
    }),

  "urql-sse": () => followWithUrql({ fetchSubscriptions: true, exchanges: [cacheExchange, fetchExchange] }),
};

await clients[process.argv[2]]();
