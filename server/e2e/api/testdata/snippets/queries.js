// Runs after the setups of docs/clients.md, and prints the token's account as each client and variant reads it.
import { createHash } from "node:crypto";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { buildClientSchema, getIntrospectionQuery } from "graphql";

const ME = "query Me { me { id } }";
const url = `${process.env.PITBOARD_URL}/graphql`;
const overSocket = async (query) => (await sockets.iterate({ query }).next()).value;

const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true };
buildClientSchema((await overSocket(getIntrospectionQuery(everything))).data);

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const persisting = new ApolloClient({
  cache: new InMemoryCache(),
  link: new PersistedQueryLink({ sha256, useGETForHashedQueries: true }).concat(apollo.link),
});

const replies = [overSocket(ME), apollo.query({ query: gql(ME) }), persisting.query({ query: gql(ME) }), urql.query(ME, {})];
print((await Promise.all(replies)).map(({ data }) => data.me));

new Client({ url, fetchSubscriptions: true, exchanges: [cacheExchange, fetchExchange] }).subscription(TOP, {}).subscribe(receive);
