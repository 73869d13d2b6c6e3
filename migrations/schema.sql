-- Code generated from the migrations by make generate. DO NOT EDIT.
-- The migrations say what each column means.

CREATE TABLE answer_tallies (
    question text COLLATE "C" NOT NULL,
    wording bigint NOT NULL,
    right_answer bigint NOT NULL,
    choice bigint NOT NULL,
    answers bigint NOT NULL,
    correct bigint NOT NULL,
    strong bigint NOT NULL,
    PRIMARY KEY (question, wording, right_answer, choice)
) WITH (fillfactor=80);

CREATE TABLE assumed_difficulties (
    question text COLLATE "C" NOT NULL,
    difficulty double precision NOT NULL,
    PRIMARY KEY (question)
);

CREATE TABLE attempts (
    challenge text COLLATE "C" NOT NULL,
    player bigint NOT NULL,
    round text COLLATE "C" NOT NULL,
    finish bigint,
    marks boolean[],
    FOREIGN KEY (challenge) REFERENCES challenges(code) ON DELETE CASCADE,
    FOREIGN KEY (round) REFERENCES rounds(id) ON DELETE CASCADE,
    PRIMARY KEY (challenge, player)
);
CREATE INDEX attempts_by_round ON attempts (round);
CREATE INDEX finished_attempts ON attempts (challenge, finish) WHERE marks IS NOT NULL;

CREATE TABLE audit_log (
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL,
    key_id text NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    players bigint[] NOT NULL,
    reason text NOT NULL,
    before jsonb,
    after jsonb,
    redacted boolean NOT NULL DEFAULT false,
    subject_kind text NOT NULL,
    PRIMARY KEY (number)
);
CREATE INDEX audit_log_by_action ON audit_log (action, number);
CREATE INDEX audit_log_by_creature ON audit_log (subject, at) WHERE action = ANY (ARRAY['transferCreature'::text, 'renameCreature'::text]);
CREATE INDEX audit_log_by_key ON audit_log (key_id, number);
CREATE INDEX audit_log_by_player ON audit_log USING gin (players) WITH (fastupdate=off);
CREATE INDEX audit_log_with_text ON audit_log (number) WHERE reason <> ''::text OR after ? 'note'::text;

CREATE TABLE bank_edition (
    singleton boolean NOT NULL DEFAULT true,
    edition uuid NOT NULL DEFAULT gen_random_uuid(),
    CHECK (singleton),
    PRIMARY KEY (singleton)
);

CREATE TABLE best_times (
    creature text COLLATE "C" NOT NULL,
    track text COLLATE "C" NOT NULL,
    set_at timestamptz NOT NULL,
    time_ms integer NOT NULL,
    sequence integer NOT NULL,
    PRIMARY KEY (creature, track)
);
CREATE INDEX best_times_by_track ON best_times (track, time_ms);

CREATE TABLE challenges (
    code text COLLATE "C" NOT NULL,
    round text COLLATE "C" NOT NULL,
    questions text[] NOT NULL,
    day timestamptz,
    FOREIGN KEY (round) REFERENCES rounds(id) ON DELETE CASCADE,
    PRIMARY KEY (code),
    UNIQUE (round)
);

CREATE TABLE checkpoint_creatures (
    creature text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    career jsonb NOT NULL,
    record jsonb NOT NULL,
    PRIMARY KEY (creature, number)
);
CREATE INDEX checkpoint_creatures_by_number ON checkpoint_creatures (number);

CREATE TABLE checkpoint_licenses (
    player bigint NOT NULL,
    number bigint NOT NULL,
    license bytea NOT NULL,
    PRIMARY KEY (player, number)
);
CREATE INDEX checkpoint_licenses_by_number ON checkpoint_licenses (number);

CREATE TABLE checkpoints (
    number bigint NOT NULL,
    rated_at timestamptz NOT NULL,
    races integer,
    PRIMARY KEY (number)
);

CREATE TABLE closed_accounts (
    player bigint NOT NULL,
    erases_at timestamptz NOT NULL,
    was_hidden boolean NOT NULL,
    PRIMARY KEY (player)
);
CREATE INDEX closed_accounts_by_end ON closed_accounts (erases_at);
CREATE TRIGGER keep_withdrawal AFTER INSERT OR DELETE ON closed_accounts FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();

CREATE TABLE club_parts (
    shortest smallint NOT NULL,
    key text COLLATE "C" NOT NULL,
    club text COLLATE "C" NOT NULL,
    FOREIGN KEY (club) REFERENCES clubs(name) ON DELETE CASCADE,
    PRIMARY KEY (key, club)
);
CREATE INDEX club_parts_by_club ON club_parts (club);

CREATE TABLE clubs (
    name text COLLATE "C" NOT NULL,
    members integer NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE contest_marks (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    ends_at timestamptz NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    contest text COLLATE "C" NOT NULL,
    PRIMARY KEY (ends_at, id)
) WITH (vacuum_truncate=false);

CREATE TABLE contest_state (
    singleton boolean NOT NULL DEFAULT true,
    since timestamptz NOT NULL,
    version uuid NOT NULL DEFAULT gen_random_uuid(),
    CHECK (singleton),
    PRIMARY KEY (singleton)
);

CREATE TABLE contests (
    id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at timestamptz NOT NULL,
    terms jsonb NOT NULL DEFAULT '{}'::jsonb,
    series text COLLATE "C" NOT NULL DEFAULT ''::text,
    cancelled boolean NOT NULL DEFAULT false,
    stored boolean NOT NULL DEFAULT false,
    rule_set integer NOT NULL DEFAULT '-2'::integer,
    hurried boolean NOT NULL DEFAULT false,
    revision integer NOT NULL DEFAULT 0,
    quiet boolean NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX contests_by_end ON contests (kind, cancelled, (revision > 0), ends_at, id);
CREATE INDEX contests_by_start ON contests (starts_at, id);
CREATE INDEX editions ON contests (series, starts_at) WHERE series <> ''::text;
CREATE INDEX listed_tournaments ON contests (starts_at, id) WHERE kind = 'TOURNAMENT'::text AND NOT cancelled;
CREATE INDEX unfinished_contests ON contests (ends_at) WHERE revision = 0 AND NOT cancelled AND kind <> 'SERIES'::text;

CREATE TABLE corrected_times (
    race text COLLATE "C" NOT NULL,
    track text COLLATE "C" NOT NULL,
    time_ms integer,
    PRIMARY KEY (race)
);
CREATE INDEX corrected_times_by_track ON corrected_times (track, time_ms);

CREATE TABLE correction_moves (
    correction bigint NOT NULL,
    line integer NOT NULL,
    player bigint,
    before double precision NOT NULL,
    after double precision NOT NULL,
    PRIMARY KEY (correction, line)
);
CREATE INDEX correction_moves_by_player ON correction_moves (player) WHERE player IS NOT NULL;

CREATE TABLE correction_races (
    correction bigint NOT NULL,
    race text COLLATE "C" NOT NULL,
    entry integer NOT NULL,
    needs_payout boolean NOT NULL DEFAULT false,
    PRIMARY KEY (correction, race)
);
CREATE INDEX correction_races_by_race ON correction_races (race);
CREATE INDEX payouts ON correction_races (correction, race) WHERE needs_payout;

CREATE TABLE corrections (
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    preview boolean NOT NULL,
    reason text NOT NULL,
    digest bytea NOT NULL,
    requested_at timestamptz NOT NULL,
    player bigint,
    results jsonb,
    question text COLLATE "C" NOT NULL,
    question_was jsonb,
    reverts bigint,
    status text NOT NULL,
    progress double precision NOT NULL DEFAULT 0,
    attempts integer NOT NULL DEFAULT 0,
    failure text NOT NULL DEFAULT ''::text,
    move_count integer NOT NULL DEFAULT 0,
    since timestamptz,
    revision integer,
    in_quiz boolean NOT NULL DEFAULT false,
    key_version integer NOT NULL DEFAULT 0,
    key_id text NOT NULL DEFAULT ''::text,
    actor text NOT NULL DEFAULT ''::text,
    PRIMARY KEY (number),
    UNIQUE (id)
);
CREATE INDEX corrections_by_player ON corrections (player) WHERE player IS NOT NULL;
CREATE UNIQUE INDEX one_revert ON corrections (reverts) WHERE reverts IS NOT NULL AND NOT preview AND status <> 'FAILED'::text;
CREATE INDEX unfinished_corrections ON corrections (number) WHERE status = ANY (ARRAY['WAITING'::text, 'RUNNING'::text]);
CREATE TRIGGER return_highlights AFTER UPDATE OF status ON corrections FOR EACH ROW WHEN (new.status = 'APPLIED'::text) EXECUTE FUNCTION return_highlights();

CREATE TABLE creature_parts (
    shortest smallint NOT NULL,
    key text COLLATE "C" NOT NULL,
    creature text COLLATE "C" NOT NULL,
    PRIMARY KEY (key, creature)
);
CREATE INDEX creature_parts_by_creature ON creature_parts (creature);

CREATE TABLE creatures (
    id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    owner bigint,
    genome jsonb,
    morphology jsonb,
    career jsonb NOT NULL DEFAULT '{}'::jsonb,
    record jsonb NOT NULL DEFAULT '{}'::jsonb,
    win_season integer NOT NULL DEFAULT 0,
    season_wins integer NOT NULL DEFAULT 0,
    latest_at timestamptz NOT NULL DEFAULT '0001-01-01 00:00:00+00'::timestamp with time zone,
    PRIMARY KEY (id)
) WITH (fillfactor=70);
CREATE INDEX creatures_by_owner ON creatures (owner, id) WHERE owner IS NOT NULL;
CREATE CONSTRAINT TRIGGER feed_changed_creature AFTER UPDATE OF name, owner, genome, morphology, career ON creatures DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.name IS DISTINCT FROM old.name OR new.owner IS DISTINCT FROM old.owner OR (new.genome IS NULL) IS DISTINCT FROM (old.genome IS NULL) OR (new.morphology IS NULL) IS DISTINCT FROM (old.morphology IS NULL) OR (new.career -> 'class'::text) IS DISTINCT FROM (old.career -> 'class'::text)) EXECUTE FUNCTION feed_subject('CREATURE_CHANGED');
CREATE CONSTRAINT TRIGGER feed_new_creature AFTER INSERT ON creatures DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION feed_subject('CREATURE_CHANGED');
CREATE TRIGGER queue_creature AFTER INSERT OR UPDATE OF name ON creatures FOR EACH ROW EXECUTE FUNCTION queue_creature();

CREATE TABLE dailies (
    day timestamptz NOT NULL,
    questions text[] NOT NULL,
    begun boolean NOT NULL DEFAULT true,
    PRIMARY KEY (day)
);

CREATE TABLE daily_scores (
    day timestamptz NOT NULL,
    score integer NOT NULL,
    finished integer NOT NULL,
    PRIMARY KEY (day, score)
) WITH (fillfactor=50);

CREATE TABLE early_races (
    singleton boolean NOT NULL DEFAULT true,
    mismatch text NOT NULL DEFAULT ''::text,
    CHECK (singleton),
    PRIMARY KEY (singleton)
);

CREATE TABLE entrant_changes (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    player bigint NOT NULL,
    at timestamptz NOT NULL DEFAULT COALESCE((NULLIF(current_setting('pitboard.now'::text, true), ''::text))::timestamp with time zone, clock_timestamp()),
    guest boolean NOT NULL,
    hidden boolean NOT NULL,
    country text NOT NULL,
    club text NOT NULL,
    PRIMARY KEY (id)
) WITH (vacuum_truncate=false);

CREATE TABLE entrants (
    player bigint NOT NULL,
    merit double precision NOT NULL DEFAULT 0,
    division smallint NOT NULL DEFAULT 0,
    badge smallint NOT NULL DEFAULT 0,
    ranked boolean NOT NULL DEFAULT false,
    shown boolean NOT NULL DEFAULT false,
    unseen boolean NOT NULL DEFAULT false,
    contest text COLLATE "C" NOT NULL,
    bar text NOT NULL DEFAULT ''::text,
    country text NOT NULL DEFAULT ''::text,
    club text NOT NULL DEFAULT ''::text,
    PRIMARY KEY (contest, player)
);

CREATE TABLE feed (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT COALESCE((NULLIF(current_setting('pitboard.now'::text, true), ''::text))::timestamp with time zone, clock_timestamp()),
    player bigint,
    stamp integer NOT NULL DEFAULT floor((random() * (2147483647)::double precision)),
    entry integer NOT NULL DEFAULT 0,
    first_change integer NOT NULL DEFAULT 0,
    last_change integer NOT NULL DEFAULT 0,
    season integer NOT NULL DEFAULT 0,
    kind text NOT NULL DEFAULT ''::text,
    subject text NOT NULL DEFAULT ''::text,
    withheld_for bigint,
    PRIMARY KEY (id)
) WITH (vacuum_truncate=false);
CREATE INDEX feed_by_kind ON feed (kind, id);
CREATE INDEX feed_by_player ON feed (player) WHERE player IS NOT NULL;
CREATE INDEX highlights ON feed (id) WHERE (kind = ANY (ARRAY['PROMOTION'::text, 'TRACK_RECORD'::text, 'SEASON_ENDED'::text, 'TOURNAMENT_ENDED'::text])) AND withheld_for IS NULL;
CREATE INDEX withheld_highlights ON feed (withheld_for) WHERE withheld_for IS NOT NULL;

CREATE TABLE feed_expired (
    kind text NOT NULL,
    id bigint NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (kind)
);

CREATE TABLE highlight_returns (
    player bigint NOT NULL,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    PRIMARY KEY (id)
) WITH (vacuum_truncate=false);

CREATE TABLE identities (
    hash bytea NOT NULL,
    player bigint NOT NULL,
    issuer text NOT NULL,
    linked_by bytea,
    key_id text COLLATE "C" NOT NULL DEFAULT ''::text,
    firm_at timestamptz,
    suspended boolean NOT NULL DEFAULT false,
    proved_at timestamptz,
    revoked_at timestamptz,
    PRIMARY KEY (hash)
);
CREATE INDEX identities_by_player ON identities (player);
CREATE TRIGGER keep_withdrawal AFTER INSERT OR DELETE OR UPDATE OF suspended ON identities FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();

CREATE TABLE laps (
    player bigint NOT NULL,
    time_ms integer NOT NULL,
    contest text COLLATE "C" NOT NULL,
    race text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, contest, time_ms, race)
);

CREATE TABLE league (
    singleton boolean NOT NULL DEFAULT true,
    id text NOT NULL,
    first_season_starts_at timestamptz NOT NULL,
    season_seconds bigint NOT NULL,
    hash_secret bytea NOT NULL,
    record_seed bytea,
    address text NOT NULL DEFAULT ''::text,
    former_ids text[] NOT NULL DEFAULT '{}'::text[],
    id_changed_at timestamptz,
    moved_seed bytea,
    withdrawal_turn bigint NOT NULL DEFAULT 0,
    unread_id text NOT NULL DEFAULT ''::text,
    heir_to text[] NOT NULL DEFAULT '{}'::text[],
    CHECK (singleton),
    PRIMARY KEY (singleton)
);

CREATE TABLE logbook (
    player bigint NOT NULL,
    race bigint NOT NULL,
    at timestamptz NOT NULL,
    changed_at timestamptz NOT NULL,
    before double precision NOT NULL,
    after double precision NOT NULL,
    sequence integer,
    grade_before smallint NOT NULL,
    grade_after smallint NOT NULL,
    entry integer NOT NULL,
    excluded boolean NOT NULL,
    creature text COLLATE "C" NOT NULL,
    license_before bytea,
    PRIMARY KEY (player, at, race, entry)
);
CREATE UNIQUE INDEX logbook_by_change ON logbook (player, sequence);
CREATE INDEX logbook_by_creature ON logbook (creature, at) WHERE creature <> ''::text;

CREATE TABLE marques (
    id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    verified_questions integer NOT NULL DEFAULT 0,
    PRIMARY KEY (id)
);
CREATE INDEX marques_by_size ON marques (verified_questions);

CREATE TABLE moderated_profiles (
    player bigint NOT NULL,
    locked boolean NOT NULL,
    barred text[] NOT NULL,
    PRIMARY KEY (player)
);

CREATE TABLE month_gains (
    player bigint NOT NULL,
    month timestamptz NOT NULL,
    gain double precision NOT NULL,
    tier smallint NOT NULL,
    PRIMARY KEY (player, month)
) WITH (fillfactor=80);
CREATE INDEX month_gains_by_month ON month_gains (month);

CREATE TABLE name_parts (
    player bigint NOT NULL,
    visibility smallint NOT NULL,
    shortest smallint NOT NULL,
    key text COLLATE "C" NOT NULL,
    PRIMARY KEY (visibility, key, player)
);
CREATE INDEX name_parts_by_player ON name_parts (player);

CREATE TABLE outbox (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    urgent boolean NOT NULL,
    family text COLLATE "C" NOT NULL,
    members bytea[] NOT NULL,
    PRIMARY KEY (family, id)
) WITH (vacuum_truncate=false);
CREATE INDEX urgent_outbox ON outbox (family, id) WHERE urgent;

CREATE TABLE outbox_start (
    id bigint NOT NULL,
    family text NOT NULL,
    PRIMARY KEY (family, id)
);

CREATE TABLE players (
    id bigint NOT NULL,
    last_race_at timestamptz,
    guest_seen_at timestamptz,
    rating double precision NOT NULL DEFAULT 0,
    deviation double precision NOT NULL DEFAULT 0,
    volatility double precision NOT NULL DEFAULT 0,
    high_water double precision NOT NULL DEFAULT 0,
    races integer NOT NULL DEFAULT 0,
    license_season integer,
    sequence integer NOT NULL DEFAULT 0,
    grade smallint NOT NULL DEFAULT 0,
    top_grade smallint NOT NULL DEFAULT 0,
    promoted_to smallint NOT NULL DEFAULT 0,
    hidden boolean NOT NULL DEFAULT false,
    excluded boolean NOT NULL DEFAULT false,
    deleted boolean NOT NULL DEFAULT false,
    external_id text NOT NULL DEFAULT ''::text,
    external_hash bytea,
    pseudonym text NOT NULL DEFAULT ''::text,
    pseudonym_key text COLLATE "C",
    country text NOT NULL DEFAULT ''::text,
    club text NOT NULL DEFAULT ''::text,
    form bytea NOT NULL DEFAULT '\x'::bytea,
    quiz jsonb,
    excluded_until timestamptz,
    wins integer NOT NULL DEFAULT 0,
    podiums integer NOT NULL DEFAULT 0,
    former jsonb,
    unentered_since timestamptz,
    latest_at timestamptz NOT NULL DEFAULT '0001-01-01 00:00:00+00'::timestamp with time zone,
    excluded_since timestamptz NOT NULL DEFAULT '0001-01-01 00:00:00+00'::timestamp with time zone,
    past_exclusions timestamptz[],
    deleted_at timestamptz,
    stand_in bigint,
    PRIMARY KEY (id),
    UNIQUE (external_hash),
    UNIQUE (pseudonym_key)
) WITH (fillfactor=50);
CREATE INDEX deleted_and_excluded ON players (id) WHERE deleted AND excluded;
CREATE INDEX guests_by_last_visit ON players (guest_seen_at) WHERE guest_seen_at IS NOT NULL;
CREATE INDEX players_by_deletion ON players (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX players_by_end_of_exclusion ON players (excluded_until) WHERE excluded_until IS NOT NULL;
CREATE INDEX players_by_season ON players (license_season) WHERE license_season IS NOT NULL;
CREATE INDEX unentered_players ON players (unentered_since) WHERE unentered_since IS NOT NULL;
CREATE TRIGGER drop_name AFTER DELETE ON players FOR EACH ROW EXECUTE FUNCTION requeue_name();
CREATE CONSTRAINT TRIGGER feed_changed_account AFTER UPDATE OF pseudonym, country, club, hidden, excluded, guest_seen_at ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT new.deleted AND (new.pseudonym <> old.pseudonym OR new.country <> old.country OR new.club <> old.club OR new.hidden <> old.hidden OR new.excluded <> old.excluded OR (new.guest_seen_at IS NULL) <> (old.guest_seen_at IS NULL))) EXECUTE FUNCTION feed_account();
CREATE CONSTRAINT TRIGGER feed_created_account AFTER INSERT ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT new.deleted) EXECUTE FUNCTION feed_account();
CREATE CONSTRAINT TRIGGER keep_first_pseudonym AFTER INSERT ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT new.deleted) EXECUTE FUNCTION keep_pseudonym();
CREATE CONSTRAINT TRIGGER keep_next_pseudonym AFTER UPDATE OF pseudonym ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT new.deleted AND new.pseudonym <> old.pseudonym) EXECUTE FUNCTION keep_pseudonym();
CREATE TRIGGER keep_withdrawal AFTER UPDATE OF hidden, excluded, excluded_until, deleted ON players FOR EACH ROW WHEN (old.hidden <> new.hidden OR old.deleted <> new.deleted OR old.excluded <> new.excluded OR old.excluded_until IS DISTINCT FROM new.excluded_until) EXECUTE FUNCTION keep_withdrawal();
CREATE CONSTRAINT TRIGGER queue_entrant AFTER UPDATE OF hidden, excluded, past_exclusions, deleted, country, club, guest_seen_at ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT old.deleted AND (old.hidden <> new.hidden OR old.excluded <> new.excluded OR old.past_exclusions IS DISTINCT FROM new.past_exclusions OR new.deleted OR old.country <> new.country OR old.club <> new.club OR (old.guest_seen_at IS NULL) <> (new.guest_seen_at IS NULL))) EXECUTE FUNCTION queue_entrant();
CREATE CONSTRAINT TRIGGER queue_judged_entrant AFTER UPDATE OF quiz ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NOT new.deleted AND (old.quiz -> 'flagsWaiting'::text) > COALESCE(new.quiz -> 'flagsWaiting'::text, '0'::jsonb)) EXECUTE FUNCTION queue_entrant();
CREATE TRIGGER queue_names AFTER INSERT ON players REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION queue_names();
CREATE TRIGGER requeue_name AFTER UPDATE OF pseudonym, club, hidden, excluded, deleted, guest_seen_at ON players FOR EACH ROW WHEN (old.pseudonym <> new.pseudonym OR old.club <> new.club OR old.hidden <> new.hidden OR old.excluded <> new.excluded OR old.deleted <> new.deleted OR (old.guest_seen_at IS NULL) <> (new.guest_seen_at IS NULL)) EXECUTE FUNCTION requeue_name();
CREATE TRIGGER requeue_new_pilot AFTER UPDATE OF races ON players FOR EACH ROW WHEN ((old.races = 0) <> (new.races = 0)) EXECUTE FUNCTION requeue_name();
CREATE TRIGGER requeue_new_quiz_player AFTER UPDATE OF quiz ON players FOR EACH ROW WHEN (((old.quiz -> 'peak'::text) IS NULL) <> ((new.quiz -> 'peak'::text) IS NULL)) EXECUTE FUNCTION requeue_name();
CREATE TRIGGER return_highlights AFTER UPDATE OF hidden, excluded, deleted, guest_seen_at ON players FOR EACH ROW WHEN ((old.hidden OR old.excluded OR old.guest_seen_at IS NOT NULL) AND NOT old.deleted AND (new.deleted OR NOT new.hidden AND NOT new.excluded AND new.guest_seen_at IS NULL)) EXECUTE FUNCTION return_highlights();

CREATE TABLE players_to_forget (
    player bigint NOT NULL,
    PRIMARY KEY (player)
);

CREATE TABLE projectors (
    family text COLLATE "C" NOT NULL,
    batch bigint NOT NULL,
    PRIMARY KEY (family, batch)
);

CREATE TABLE pseudonym_skeletons (
    skeleton bigint NOT NULL,
    twin bigint NOT NULL,
    player bigint NOT NULL,
    PRIMARY KEY (skeleton, twin)
);
CREATE INDEX pseudonym_skeletons_by_player ON pseudonym_skeletons (player);

CREATE TABLE pseudonyms (
    player bigint NOT NULL,
    pseudonym text COLLATE "C" NOT NULL,
    since timestamptz NOT NULL DEFAULT COALESCE((NULLIF(current_setting('pitboard.now'::text, true), ''::text))::timestamp with time zone, now()),
    folded text COLLATE "C",
    PRIMARY KEY (player, pseudonym)
);
CREATE INDEX former_pseudonyms ON pseudonyms (player) WHERE folded IS NOT NULL;

CREATE TABLE question_reports (
    number bigint NOT NULL DEFAULT nextval('question_reports_number_seq'::regclass),
    player bigint NOT NULL,
    reported_at timestamptz NOT NULL,
    dismissed boolean NOT NULL DEFAULT false,
    question text COLLATE "C" NOT NULL,
    round text COLLATE "C" NOT NULL,
    note text NOT NULL,
    FOREIGN KEY (round) REFERENCES rounds(id) ON DELETE CASCADE,
    PRIMARY KEY (number),
    UNIQUE (player, question)
);
CREATE INDEX question_reports_by_round ON question_reports (round);
CREATE INDEX waiting_question_reports ON question_reports (question, number) WHERE NOT dismissed;

CREATE TABLE questions (
    difficulty double precision NOT NULL,
    weight double precision NOT NULL DEFAULT 0,
    correct_option integer NOT NULL,
    verified boolean NOT NULL,
    retired boolean NOT NULL,
    id text COLLATE "C" NOT NULL,
    fact text COLLATE "C" NOT NULL,
    marque text COLLATE "C" NOT NULL,
    chapter text COLLATE "C" NOT NULL,
    estimate text NOT NULL,
    prompt text NOT NULL,
    options text[] NOT NULL,
    number integer NOT NULL,
    voided_by bigint NOT NULL DEFAULT 0,
    explanation text NOT NULL DEFAULT ''::text,
    key_version integer NOT NULL DEFAULT 0,
    imported jsonb,
    PRIMARY KEY (id)
) WITH (fillfactor=80);
CREATE INDEX questions_by_fact ON questions (fact);
CREATE INDEX questions_by_marque ON questions (marque) WHERE NOT retired;
CREATE UNIQUE INDEX questions_by_number ON questions (number);
CREATE TRIGGER change_edition AFTER INSERT OR DELETE OR UPDATE OF fact, marque, chapter, estimate, verified, retired ON questions FOR EACH STATEMENT EXECUTE FUNCTION change_edition();
CREATE TRIGGER number_question BEFORE INSERT ON questions FOR EACH ROW EXECUTE FUNCTION number_question();

CREATE TABLE quiz_changes (
    player bigint NOT NULL,
    at timestamptz NOT NULL,
    before double precision NOT NULL,
    after double precision NOT NULL,
    sequence integer NOT NULL,
    level_before smallint NOT NULL,
    level_after smallint NOT NULL,
    private boolean NOT NULL,
    marque text COLLATE "C" NOT NULL,
    correction boolean NOT NULL DEFAULT false,
    PRIMARY KEY (player, sequence)
);
CREATE INDEX quiz_changes_by_marque ON quiz_changes (player, marque, sequence);

CREATE TABLE races (
    number bigint NOT NULL,
    at timestamptz NOT NULL,
    rated_at timestamptz,
    rule_set integer NOT NULL,
    late boolean NOT NULL DEFAULT false,
    paid boolean NOT NULL,
    unrated boolean NOT NULL DEFAULT false,
    status text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    packed bytea NOT NULL,
    revision jsonb,
    contest text COLLATE "C" NOT NULL DEFAULT ''::text,
    PRIMARY KEY (id),
    UNIQUE (number)
);
CREATE INDEX late_races ON races (rated_at, number) WHERE late;
CREATE INDEX race_log_order ON races (rated_at, number);
CREATE INDEX races_by_contest ON races (contest, at, id) WHERE contest <> ''::text;
CREATE INDEX races_by_time ON races (status, paid, at, id);
CREATE CONSTRAINT TRIGGER feed_cancelled_race AFTER UPDATE OF status ON races DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (old.status = 'OPEN'::text AND new.status = 'CANCELLED'::text) EXECUTE FUNCTION feed_subject('RACE_CANCELLED');
CREATE CONSTRAINT TRIGGER feed_late_race AFTER UPDATE OF late ON races DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.late AND NOT old.late) EXECUTE FUNCTION feed_subject('RACE_NOTE');
CREATE CONSTRAINT TRIGGER feed_new_race AFTER INSERT ON races DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.status = 'OPEN'::text OR new.late) EXECUTE FUNCTION feed_subject('RACE_NOTE');
CREATE CONSTRAINT TRIGGER feed_placed_race AFTER UPDATE OF late ON races DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (old.late AND NOT new.late) EXECUTE FUNCTION feed_recount();

CREATE TABLE record_corrections (
    creature text COLLATE "C" NOT NULL,
    sequence integer NOT NULL,
    entry integer NOT NULL,
    payload text NOT NULL,
    signature bytea NOT NULL,
    key_id text NOT NULL,
    PRIMARY KEY (creature, sequence)
);
CREATE INDEX record_corrections_by_entry ON record_corrections (creature, entry, sequence);

CREATE TABLE record_entries (
    sequence integer NOT NULL,
    creature text COLLATE "C" NOT NULL,
    payload text NOT NULL,
    signature bytea NOT NULL,
    key_id text NOT NULL,
    PRIMARY KEY (creature, sequence)
);

CREATE TABLE record_keys (
    id text COLLATE "C" NOT NULL,
    public_key bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    withdrawn boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id)
);

CREATE TABLE remains (
    hash bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    former jsonb,
    locked boolean NOT NULL,
    barred text[] NOT NULL,
    seen text[] NOT NULL,
    reviews jsonb,
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    PRIMARY KEY (hash, id)
);
CREATE INDEX remains_by_expiry ON remains (expires_at);

CREATE TABLE reviews (
    number bigint NOT NULL DEFAULT nextval('reviews_number_seq'::regclass),
    player bigint NOT NULL,
    flagged_at timestamptz NOT NULL,
    round text COLLATE "C" NOT NULL,
    verdict text NOT NULL DEFAULT ''::text,
    note text NOT NULL DEFAULT ''::text,
    resolved_at timestamptz,
    PRIMARY KEY (number),
    UNIQUE (round)
);
CREATE INDEX resolved_reviews ON reviews (COALESCE(resolved_at, flagged_at), number) WHERE verdict <> ''::text;
CREATE INDEX reviews_by_player ON reviews (player, number);
CREATE INDEX waiting_reviews ON reviews (number) WHERE verdict = ''::text;

CREATE TABLE ring_dismissals (
    player bigint NOT NULL,
    races integer NOT NULL,
    rating double precision NOT NULL,
    PRIMARY KEY (player)
);

CREATE TABLE rounds (
    player bigint NOT NULL,
    rating_delta double precision NOT NULL,
    active_at timestamptz,
    day timestamptz,
    id text COLLATE "C" NOT NULL,
    request_id text COLLATE "C",
    digest bytea NOT NULL,
    round jsonb NOT NULL,
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    mode text NOT NULL,
    daily_score integer,
    PRIMARY KEY (id)
);
CREATE UNIQUE INDEX one_daily_round ON rounds (player, day) WHERE day IS NOT NULL;
CREATE UNIQUE INDEX one_open_round ON rounds (player, COALESCE(day, '-infinity'::timestamp with time zone)) WHERE active_at IS NOT NULL;
CREATE INDEX open_rounds_by_activity ON rounds (active_at) WHERE active_at IS NOT NULL;
CREATE UNIQUE INDEX rounds_by_request ON rounds (player, request_id);
CREATE INDEX rounds_in_order ON rounds (player, number);

CREATE TABLE rule_sets (
    id integer NOT NULL GENERATED ALWAYS AS IDENTITY,
    digest bytea NOT NULL,
    rules jsonb NOT NULL,
    PRIMARY KEY (id),
    UNIQUE (digest)
);

CREATE TABLE scorecards (
    player bigint NOT NULL,
    tournament text COLLATE "C" NOT NULL,
    results jsonb NOT NULL,
    total bigint NOT NULL,
    PRIMARY KEY (player, tournament)
) WITH (fillfactor=70);
CREATE INDEX scorecards_by_tournament ON scorecards (tournament);

CREATE TABLE season_licenses (
    season integer NOT NULL,
    player bigint NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    races integer NOT NULL,
    grade smallint NOT NULL,
    last_race_at timestamptz NOT NULL,
    promoted_to smallint NOT NULL DEFAULT 0,
    PRIMARY KEY (season, player)
);
CREATE INDEX season_licenses_by_player ON season_licenses (player);

CREATE TABLE seen_blocks (
    player bigint NOT NULL,
    block integer NOT NULL,
    bits bit(32000) NOT NULL,
    PRIMARY KEY (player, block)
);

CREATE TABLE seen_questions (
    player bigint NOT NULL,
    question text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, question)
);
CREATE INDEX seen_questions_by_question ON seen_questions (question);
CREATE TRIGGER set_seen_bits AFTER INSERT ON seen_questions REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION set_seen_bits();

CREATE TABLE service_keys (
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    hash bytea NOT NULL,
    scopes text[] NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    last_used_at timestamptz,
    revoked_at timestamptz,
    tokens_revoked boolean NOT NULL DEFAULT false,
    created_by text COLLATE "C" NOT NULL DEFAULT ''::text,
    PRIMARY KEY (id),
    UNIQUE (hash)
);
CREATE INDEX service_keys_by_creator ON service_keys (created_by);
CREATE INDEX unrevoked_service_keys ON service_keys (number) WHERE revoked_at IS NULL;
CREATE TRIGGER keep_withdrawal AFTER UPDATE OF revoked_at ON service_keys FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();

CREATE TABLE sheets (
    floor_merit double precision NOT NULL,
    floor_player bigint NOT NULL,
    revision integer NOT NULL,
    line integer NOT NULL,
    contest text COLLATE "C" NOT NULL,
    filter text COLLATE "C" NOT NULL,
    sheet bytea NOT NULL,
    PRIMARY KEY (contest, revision, filter, line)
);
CREATE INDEX sheets_by_floor ON sheets (contest, filter, floor_merit, floor_player) WHERE revision = 0;

CREATE TABLE table_counts (
    contest text COLLATE "C" NOT NULL,
    filter text COLLATE "C" NOT NULL,
    size integer NOT NULL,
    counts jsonb NOT NULL,
    PRIMARY KEY (contest, filter)
);

CREATE TABLE tokens (
    hash bytea NOT NULL,
    player bigint NOT NULL,
    expires_at timestamptz,
    key_id text COLLATE "C" NOT NULL DEFAULT ''::text,
    identity bytea,
    vouched_at timestamptz,
    PRIMARY KEY (hash)
);
CREATE INDEX tokens_by_expiry ON tokens (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX tokens_by_key ON tokens (key_id);
CREATE INDEX tokens_by_player ON tokens (player);
CREATE TRIGGER keep_withdrawal AFTER DELETE ON tokens FOR EACH ROW WHEN (old.expires_at IS NULL OR old.expires_at > now()) EXECUTE FUNCTION keep_withdrawal();

CREATE TABLE tracks (
    id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE unfinished_upgrade (
    singleton boolean NOT NULL DEFAULT true,
    unjudged boolean NOT NULL,
    restored boolean NOT NULL,
    CHECK (singleton),
    PRIMARY KEY (singleton)
);

CREATE TABLE unindexed_creatures (
    creature text COLLATE "C" NOT NULL,
    PRIMARY KEY (creature)
) WITH (vacuum_truncate=false);

CREATE TABLE unindexed_players (
    player bigint NOT NULL,
    PRIMARY KEY (player)
) WITH (vacuum_truncate=false);

CREATE TABLE untallied_rounds (
    round text COLLATE "C" NOT NULL,
    PRIMARY KEY (round)
);

CREATE TABLE webhooks (
    id text NOT NULL,
    number bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    url text NOT NULL,
    kinds text[],
    selection text NOT NULL,
    secret bytea[] NOT NULL,
    key_id text NOT NULL,
    cursor_id bigint NOT NULL,
    cursor_stamp integer NOT NULL,
    paused boolean NOT NULL DEFAULT false,
    failures integer NOT NULL DEFAULT 0,
    last_error text NOT NULL DEFAULT ''::text,
    turn bigint NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (id)
);
CREATE TRIGGER keep_withdrawal AFTER DELETE ON webhooks FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();

CREATE TABLE withdrawals (
    kind text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    stands boolean NOT NULL,
    turn bigint,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX withdrawals_by_turn ON withdrawals (turn);

CREATE SEQUENCE attempt_finishes START 1 INCREMENT 1;

CREATE SEQUENCE race_numbers START 1099511627776 INCREMENT 65536;

CREATE VIEW own_sheets AS
 SELECT e.contest,
    e.player,
    own.sheet
   FROM entrants e
     CROSS JOIN LATERAL ( SELECT s.sheet
           FROM sheets s
          WHERE s.contest = e.contest AND s.filter = ''::text AND s.revision = 0 AND ((ROW(s.floor_merit, s.floor_player) <= ROW(e.merit, e.player)))
          ORDER BY s.floor_merit DESC, s.floor_player DESC
         LIMIT 1) own
  WHERE e.ranked AND e.bar = ''::text;

CREATE VIEW rating_changes AS
 SELECT quiz_changes.player,
    quiz_changes.sequence,
    'QUIZ'::text AS discipline,
    quiz_changes.at,
    quiz_changes.before,
    quiz_changes.after,
    quiz_changes.level_before,
    quiz_changes.level_after,
    quiz_changes.private,
    quiz_changes.correction,
    ''::text AS race,
    quiz_changes.marque,
    NULL::bytea AS license_before
   FROM quiz_changes
UNION ALL
 SELECT logbook.player,
    logbook.sequence,
    'RACING'::text AS discipline,
    logbook.changed_at AS at,
    logbook.before,
    logbook.after,
    logbook.grade_before AS level_before,
    logbook.grade_after AS level_after,
    false AS private,
    logbook.race = 0 AS correction,
    COALESCE(( SELECT races.id
           FROM races
          WHERE races.number = logbook.race), ''::text) COLLATE "default" AS race,
    ''::text COLLATE "C" AS marque,
    logbook.license_before
   FROM logbook;

CREATE OR REPLACE FUNCTION advance_sequences()
 RETURNS void
 LANGUAGE plpgsql
AS $function$
DECLARE
    s       record;
    highest bigint;
    next    bigint;
    called  boolean;
    moved   boolean := false;
BEGIN
    -- Of two nodes, the slower would otherwise set a sequence back.
    PERFORM pg_advisory_xact_lock('league'::regclass::integer, 0);
    FOR s IN
        -- No index finds the highest value in the two large tables.
        SELECT uses.*, seqincrement AS step, source IN ('rounds'::regclass, 'attempts'::regclass) AS slow
        FROM (
            SELECT objid::regclass AS sequence, refobjid::regclass AS source, quote_ident(attname) AS value
            FROM pg_depend JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid) JOIN pg_class ON pg_class.oid = refobjid
            WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype IN ('a', 'i')
              AND (relnamespace, relowner) = (SELECT relnamespace, relowner FROM pg_class WHERE oid = 'league'::regclass)
            UNION ALL
            -- Sequences that no column owns, and positions in the queues, which outlast their rows.
            VALUES ('race_numbers'::regclass, 'races'::regclass, 'number'), ('race_numbers', 'checkpoints', 'number'),
                   ('attempt_finishes', 'attempts', 'finish'), ('outbox_id_seq', 'outbox_start', 'id - 1'),
                   ('feed_id_seq', 'feed_expired', 'id'), ('feed_id_seq', 'webhooks', 'cursor_id')
        ) AS uses JOIN pg_sequence ON seqrelid = uses.sequence
        ORDER BY slow
    LOOP
        CONTINUE WHEN s.slow AND NOT moved AND pg_sequence_last_value(s.sequence) IS NOT NULL;
        -- The rows come first, since other nodes may be adding more.
        EXECUTE format('SELECT max(%s) FROM %s', s.value, s.source) INTO highest;
        EXECUTE format('SELECT last_value, is_called FROM %s', s.sequence) INTO next, called;
        IF highest >= next + called::integer * s.step THEN
            PERFORM setval(s.sequence, highest);
            moved := true;
        END IF;
    END LOOP;
END
$function$;

CREATE OR REPLACE FUNCTION change_edition()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    UPDATE bank_edition SET edition = DEFAULT;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION exclusion_subject(player bigint, since timestamp with time zone, until timestamp with time zone)
 RETURNS text
 LANGUAGE sql
AS $function$SELECT concat_ws(' ', player_subject(player), extract(epoch FROM since), extract(epoch FROM until))$function$;

CREATE OR REPLACE FUNCTION feed_account()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    INSERT INTO feed (kind, player) VALUES ('PLAYER_CHANGED', NEW.id);
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION feed_recount()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF current_setting('pitboard.recount_noted', true) IS DISTINCT FROM 'on' THEN
        INSERT INTO feed (kind) VALUES ('RACE_NOTE');
        SET LOCAL pitboard.recount_noted = 'on';
    END IF;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION feed_subject()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF TG_TABLE_NAME = 'creatures' THEN
        -- To tell of the creatures that a deletion sets free would show whose they were.
        IF OLD.owner IS DISTINCT FROM NEW.owner AND EXISTS (SELECT FROM players WHERE id = OLD.owner AND deleted) THEN
            RETURN NULL;
        END IF;
    END IF;
    INSERT INTO feed (kind, subject) VALUES (TG_ARGV[0], NEW.id);
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION has_seen(player bigint, fact text)
 RETURNS boolean
 LANGUAGE sql
 STABLE
AS $function$
    SELECT EXISTS (
        SELECT FROM questions AS twin
        WHERE twin.fact = $2 COLLATE "C"
          AND EXISTS (SELECT FROM seen_questions AS seen WHERE seen.player = $1 AND seen.question = twin.id OFFSET 0)
    )
$function$;

CREATE OR REPLACE FUNCTION join_writers()
 RETURNS boolean
 LANGUAGE sql
RETURN (pg_advisory_xact_lock_shared(('players'::regclass)::bigint) IS NOT NULL);

CREATE OR REPLACE FUNCTION keep_pseudonym()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        DELETE FROM pseudonyms WHERE player = NEW.id AND pseudonym IN (
            SELECT pseudonym FROM pseudonyms WHERE player = NEW.id AND pseudonym <> NEW.pseudonym ORDER BY since DESC OFFSET 99
        );
    END IF;
    INSERT INTO pseudonyms (player, pseudonym) VALUES (NEW.id, NEW.pseudonym) ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION keep_withdrawal()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'players' THEN
        PERFORM withdraw('closed', player_subject(NEW.id), true) WHERE NEW.deleted AND NOT OLD.deleted;
        PERFORM withdraw('hidden', player_subject(NEW.id), NEW.hidden)
        WHERE NEW.hidden <> OLD.hidden AND NOT NEW.deleted AND NOT EXISTS (SELECT FROM closed_accounts WHERE player = NEW.id);
        PERFORM withdraw('excluded', exclusion_subject(OLD.id, OLD.excluded_since, OLD.excluded_until), false) WHERE OLD.excluded;
        PERFORM withdraw('excluded', exclusion_subject(NEW.id, NEW.excluded_since, NEW.excluded_until), true) WHERE NEW.excluded;
        -- Of an erased player, only the erasure is kept.
        DELETE FROM withdrawals WHERE NEW.deleted AND NOT OLD.deleted
            AND kind IN ('hidden', 'excluded') AND subject BETWEEN player_subject(NEW.id) AND player_subject(NEW.id) || '~';
    WHEN 'closed_accounts' THEN
        PERFORM withdraw('closed', player_subject(id), TG_OP = 'INSERT') FROM players WHERE id = coalesce(NEW.player, OLD.player) AND NOT deleted;
    WHEN 'identities' THEN
        PERFORM withdraw('link', link_subject(coalesce(NEW.hash, OLD.hash), id), TG_OP <> 'INSERT')
        FROM players WHERE id = coalesce(NEW.player, OLD.player) AND NOT deleted;
    WHEN 'tokens' THEN
        PERFORM withdraw('token', encode(OLD.hash, 'hex'), true) FROM players
        WHERE id = OLD.player AND NOT deleted AND NOT EXISTS (SELECT FROM service_keys AS k WHERE k.id = OLD.key_id AND k.tokens_revoked);
    WHEN 'service_keys' THEN
        PERFORM withdraw('key', NEW.id, true), withdraw('key''s tokens', NEW.id, NEW.tokens_revoked);
    WHEN 'webhooks' THEN
        PERFORM withdraw('webhook', OLD.id, true);
    END CASE;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION link_subject(hash bytea, player bigint)
 RETURNS text
 LANGUAGE sql
AS $function$SELECT encode(sha256(hash || int8send(player)), 'hex')$function$;

CREATE OR REPLACE FUNCTION number_question()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    NEW.number := (SELECT coalesce(max(number) + 1, 0) FROM questions);
    RETURN NEW;
END
$function$;

CREATE OR REPLACE FUNCTION player_subject(player bigint)
 RETURNS text
 LANGUAGE sql
AS $function$SELECT lpad(to_hex(player), 16, '0')$function$;

CREATE OR REPLACE FUNCTION queue_creature()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        DELETE FROM unindexed_creatures WHERE creature = OLD.id;
        DELETE FROM creature_parts WHERE creature = OLD.id;
    END IF;
    INSERT INTO unindexed_creatures VALUES (NEW.id);
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION queue_entrant()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    INSERT INTO entrant_changes (player, guest, hidden, country, club)
    VALUES (OLD.id, OLD.guest_seen_at IS NOT NULL, OLD.hidden, CASE WHEN NEW.deleted THEN '' ELSE OLD.country END, CASE WHEN NEW.deleted THEN '' ELSE OLD.club END);
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION queue_names()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    INSERT INTO unindexed_players SELECT id FROM added WHERE NOT deleted;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION requeue_name()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
DECLARE
    was_public boolean;
BEGIN
    DELETE FROM unindexed_players WHERE player = OLD.id;
    WITH parts AS (DELETE FROM name_parts WHERE player = OLD.id RETURNING visibility)
    SELECT bool_or(visibility = 1) INTO was_public FROM parts;
    IF was_public THEN
        UPDATE clubs SET members = members - 1 WHERE name = OLD.club;
        DELETE FROM clubs WHERE name = OLD.club AND members = 0;
    END IF;
    IF TG_OP = 'UPDATE' AND NOT NEW.deleted THEN
        INSERT INTO unindexed_players VALUES (OLD.id) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION return_highlights()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF TG_TABLE_NAME = 'players' THEN
        INSERT INTO highlight_returns VALUES (NEW.id);
    ELSE
        INSERT INTO highlight_returns VALUES (0);
    END IF;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION set_seen_bits()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    INSERT INTO seen_blocks (player, block, bits)
    SELECT added.player, q.number / 32000, bit_or(set_bit(0::bit(32000), q.number % 32000, 1))
    FROM added, LATERAL (SELECT number FROM questions WHERE id = added.question OFFSET 0) AS q
    GROUP BY 1, 2
    ON CONFLICT (player, block) DO UPDATE SET bits = seen_blocks.bits | excluded.bits;
    RETURN NULL;
END
$function$;

CREATE OR REPLACE FUNCTION withdraw(text, text, boolean)
 RETURNS void
 LANGUAGE sql
AS $function$
    UPDATE withdrawals SET stands = false, turn = NULL WHERE kind = $1 AND subject = $2 AND NOT $3;
    INSERT INTO withdrawals SELECT $1, $2, true WHERE $3 ON CONFLICT (kind, subject) DO UPDATE SET stands = true, turn = NULL;
$function$;

CREATE OR REPLACE FUNCTION without_names(words text, written_at timestamp with time zone, patterns text[], since timestamp with time zone[])
 RETURNS text
 LANGUAGE sql
 IMMUTABLE
AS $function$
    SELECT coalesce(regexp_replace($1, string_agg(name.pattern, '|'), U&'\2026', 'g'), $1)
    FROM unnest($3, $4) AS name (pattern, since) WHERE name.since <= $2
$function$;
