-- Stores where each key, token and link came from, and what passes from a deleted account to the player's next.

-- +goose Up
ALTER TABLE service_keys
    ADD tokens_revoked boolean NOT NULL DEFAULT false,
    -- The id of the key that created this one. Empty for a key from the settings.
    ADD created_by text COLLATE "C" NOT NULL DEFAULT '';
UPDATE service_keys SET tokens_revoked = true WHERE revoked_at IS NOT NULL;
UPDATE service_keys SET created_by = log.key_id FROM audit_log AS log WHERE log.action = 'createKey' AND log.subject = service_keys.id;
CREATE INDEX service_keys_by_creator ON service_keys (created_by);

ALTER TABLE tokens
    -- The key that issued this token, or the one that it came from. Empty if none did.
    ADD key_id text COLLATE "C" NOT NULL DEFAULT '',
    -- The hash of the identity that signed in for this token, or for the one that it came from.
    ADD identity bytea,
    -- When its holder signed up, or the studio or a firm link vouched for them. Otherwise null.
    ADD vouched_at timestamptz;
CREATE INDEX tokens_by_key ON tokens (key_id);

ALTER TABLE identities
    -- The hash of the token that linked it. Null if the account began with it, or nobody knows.
    ADD linked_by bytea,
    -- That token's.
    ADD key_id text COLLATE "C" NOT NULL DEFAULT '',
    -- From then on, it counts as one that the account began with. Null for never.
    ADD firm_at timestamptz,
    -- It signs nobody in, and starts no account, until it is linked again.
    ADD suspended boolean NOT NULL DEFAULT false,
    -- When the newest ID token that it has shown was issued, by the provider's clock.
    ADD proved_at timestamptz,
    -- ID tokens that were issued up to then are refused.
    ADD revoked_at timestamptz,
    -- Only one that works is allowed for each issuer, which the player's lock sees to.
    DROP CONSTRAINT identities_player_issuer_key;
CREATE INDEX identities_by_player ON identities (player);

ALTER TABLE players
    -- racing.Former, for an account that took the place of a deleted one.
    ADD former jsonb,
    -- When the player signed up, until a token of theirs is used.
    ADD unentered_since timestamptz;
CREATE INDEX unentered_players ON players (unentered_since) WHERE unentered_since IS NOT NULL;

-- What waits for a deleted player's next account. It names no player.
CREATE TABLE remains (
    -- That of the studio's id, or of an identity.
    hash       bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    former     jsonb,
    locked     boolean NOT NULL,
    barred     text[] NOT NULL,
    -- The questions that they were shown, of that day's daily.
    seen       text[] NOT NULL,
    -- The reviews that wait, each with its round.
    reviews    jsonb,
    id         uuid DEFAULT gen_random_uuid(),
    PRIMARY KEY (hash, id)
);
CREATE INDEX remains_by_expiry ON remains (expires_at);

-- The accounts that a token has asked to delete, for as long as their owners can undo that.
CREATE TABLE closed_accounts (
    player     bigint PRIMARY KEY,
    erases_at  timestamptz NOT NULL,
    was_hidden boolean NOT NULL
);
CREATE INDEX closed_accounts_by_end ON closed_accounts (erases_at);

-- It signs in place of record_seed, once the database has been found away from where it was.
ALTER TABLE league ADD moved_seed bytea;
ALTER TABLE record_keys ADD withdrawn boolean NOT NULL DEFAULT false;

-- Unicode's data has changed. The upgrade's last part reads every pseudonym again.
TRUNCATE pseudonym_skeletons;
