// An OpenID Connect provider on loopback, which prints its issuer. Anyone may sign in under any name.
// A POST to /control/down, /control/up or /control/rotate disturbs it. It ends with its standard input.

import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const server = createServer(serve).listen(0, '127.0.0.1');
await once(server, 'listening');
const issuer = `http://127.0.0.1:${server.address().port}`;

let provider = withNewKey();
let down = false;
const controls = {
  '/control/down': () => (down = true),
  '/control/up': () => (down = false),
  '/control/rotate': () => (provider = withNewKey()),
};

function withNewKey() {
  // Node.js can deadlock when a new key is exported afterward, so the generator encodes it.
  const jwk = { format: 'jwk' };
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048, publicKeyEncoding: jwk, privateKeyEncoding: jwk });
  // A native client may be sent back to any port on loopback.
  const client = { application_type: 'native', redirect_uris: ['http://127.0.0.1/'] };
  return new Provider(issuer, {
    jwks: { keys: [{ ...privateKey, kid: randomUUID() }] },
    clients: [
      { ...client, client_id: 'pages', client_secret: 'the secret' },
      ...['app', 'stranger'].map((id) => ({ ...client, client_id: id, token_endpoint_auth_method: 'none' })),
    ],
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
  });
}

async function serve(request, response) {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (controls[pathname]) return response.end(String(Boolean(controls[pathname]())));
  if (down) return request.socket.destroy();
  if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);

  if (searchParams.has('cancel')) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const accountId = searchParams.get('name');
  if (!accountId) {
    response.setHeader('Content-Type', 'text/html');
    return response.end('<main><form><input name="name" aria-label="Name"><button>Allow</button><button name="cancel">Deny</button></form></main>');
  }
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope('openid');
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

process.stdin.on('end', () => process.exit()).resume();
console.log(`issuer ${issuer}`);
