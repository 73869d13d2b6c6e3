// Starts GraphiQL on the examples that the page lists. When GraphiQL could not be fetched, the list stays.

import { ENDPOINT } from './api/request.js';

const { GraphiQL, React, ReactDOM } = /** @type {any} */ (globalThis);

if (GraphiQL) {
  const defaultTabs = [...document.querySelectorAll('pre')].map((example) => ({ query: example.textContent }));
  const fetcher = GraphiQL.createFetcher({
    url: ENDPOINT.href,
    subscriptionUrl: ENDPOINT.href.replace(/^http/, 'ws'),
    enableIncrementalDelivery: false,
  });
  const root = document.createElement('div');
  root.id = 'graphiql';
  document.body.replaceChildren(root);
  ReactDOM.createRoot(root).render(React.createElement(GraphiQL, { fetcher, defaultTabs }));
}
