-- Seasons, tournaments and months become contests. Each that has ended is stored anew by the first node
-- to start, with the entrants below, so that an archived season keeps its trophies.

-- +goose Up
-- See contest.Contest.
CREATE TABLE contests (
    id        text COLLATE "C" PRIMARY KEY,
    kind      text COLLATE "C" NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at   timestamptz NOT NULL,
    terms     jsonb NOT NULL DEFAULT '{}',
    series    text COLLATE "C" NOT NULL DEFAULT '',
    cancelled boolean NOT NULL DEFAULT false,
    stored    boolean NOT NULL DEFAULT false,
    rule_set  integer NOT NULL DEFAULT -2,
    hurried   boolean NOT NULL DEFAULT false,
    revision  integer NOT NULL DEFAULT 0,
    quiet     boolean NOT NULL
);
CREATE INDEX contests_by_end ON contests (kind, cancelled, (revision > 0), ends_at, id);
CREATE INDEX contests_by_start ON contests (starts_at, id);
CREATE INDEX listed_tournaments ON contests (starts_at, id) WHERE kind = 'TOURNAMENT' AND NOT cancelled;
CREATE INDEX editions ON contests (series, starts_at) WHERE series <> '';
CREATE INDEX unfinished_contests ON contests (ends_at) WHERE revision = 0 AND NOT cancelled AND kind <> 'SERIES';

CREATE TABLE contest_state (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    -- When the league began to keep contests.
    since     timestamptz NOT NULL,
    -- Changes with any contest or its standings.
    version   uuid NOT NULL DEFAULT gen_random_uuid()
);

-- Each says that a contest's results have changed. Writers only add rows, and so never wait for each other.
CREATE TABLE contest_marks (
    id      bigint GENERATED ALWAYS AS IDENTITY,
    ends_at timestamptz NOT NULL,
    at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    contest text COLLATE "C" NOT NULL,
    PRIMARY KEY (ends_at, id)
) WITH (vacuum_truncate = false);

-- See contest.Entrant. With the contest first in the only index, a season's rows are appended to it.
CREATE TABLE entrants (
    player   bigint NOT NULL,
    merit    float8 NOT NULL DEFAULT 0,
    division smallint NOT NULL DEFAULT 0,
    badge    smallint NOT NULL DEFAULT 0,
    ranked   boolean NOT NULL DEFAULT false,
    shown    boolean NOT NULL DEFAULT false,
    unseen   boolean NOT NULL DEFAULT false,
    contest  text COLLATE "C" NOT NULL,
    bar      text NOT NULL DEFAULT '',
    country  text NOT NULL DEFAULT '',
    club     text NOT NULL DEFAULT '',
    PRIMARY KEY (contest, player)
);

-- See contest.Sheet. Revision 0 is the standings as they are, and any other the top of the whole table as it was.
CREATE TABLE sheets (
    floor_merit  float8 NOT NULL,
    floor_player bigint NOT NULL,
    revision     integer NOT NULL,
    line         integer NOT NULL,
    contest      text COLLATE "C" NOT NULL,
    filter       text COLLATE "C" NOT NULL,
    sheet        bytea NOT NULL,
    PRIMARY KEY (contest, revision, filter, line)
);
CREATE INDEX sheets_by_floor ON sheets (contest, filter, floor_merit, floor_player) WHERE revision = 0;

-- The sheet of the whole table on which each entrant has their place.
CREATE VIEW own_sheets AS
SELECT e.contest, e.player, own.sheet
FROM entrants AS e CROSS JOIN LATERAL (
    SELECT s.sheet FROM sheets AS s
    WHERE s.contest = e.contest AND s.filter = '' AND s.revision = 0 AND (s.floor_merit, s.floor_player) <= (e.merit, e.player)
    ORDER BY s.floor_merit DESC, s.floor_player DESC LIMIT 1
) AS own
WHERE e.ranked AND e.bar = '';

-- How many of a table's rows are public: in all, and as contest.Counts.
CREATE TABLE table_counts (
    contest text COLLATE "C" NOT NULL,
    filter  text COLLATE "C" NOT NULL,
    size    integer NOT NULL,
    counts  jsonb NOT NULL,
    PRIMARY KEY (contest, filter)
);

-- The players whose entrants are to be reviewed, as they were before the change.
CREATE TABLE entrant_changes (
    id      bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    player  bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT coalesce(nullif(current_setting('pitboard.now', true), '')::timestamptz, clock_timestamp()),
    guest   boolean NOT NULL,
    hidden  boolean NOT NULL,
    country text NOT NULL,
    club    text NOT NULL
) WITH (vacuum_truncate = false);

-- +goose StatementBegin
CREATE FUNCTION queue_entrant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO entrant_changes (player, guest, hidden, country, club)
    VALUES (OLD.id, OLD.guest_seen_at IS NOT NULL, OLD.hidden, CASE WHEN NEW.deleted THEN '' ELSE OLD.country END, CASE WHEN NEW.deleted THEN '' ELSE OLD.club END);
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER queue_entrant AFTER UPDATE OF hidden, excluded, past_exclusions, deleted, country, club, guest_seen_at ON players
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (
    NOT OLD.deleted AND (
        OLD.hidden <> NEW.hidden OR OLD.excluded <> NEW.excluded OR OLD.past_exclusions IS DISTINCT FROM NEW.past_exclusions OR NEW.deleted
        OR OLD.country <> NEW.country OR OLD.club <> NEW.club OR (OLD.guest_seen_at IS NULL) <> (NEW.guest_seen_at IS NULL)
    )
) EXECUTE FUNCTION queue_entrant();

CREATE CONSTRAINT TRIGGER queue_judged_entrant AFTER UPDATE OF quiz ON players DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (NOT NEW.deleted AND OLD.quiz -> 'flagsWaiting' > coalesce(NEW.quiz -> 'flagsWaiting', '0')) EXECUTE FUNCTION queue_entrant();

-- See contest.MonthGain.
CREATE TABLE month_gains (
    player bigint NOT NULL,
    month  timestamptz NOT NULL,
    gain   float8 NOT NULL,
    tier   smallint NOT NULL,
    PRIMARY KEY (player, month)
) WITH (fillfactor = 80);

ALTER TABLE season_licenses ADD promoted_to smallint NOT NULL DEFAULT 0;
CREATE INDEX scorecards_by_tournament ON scorecards (tournament);
CREATE INDEX races_by_contest ON races (contest, at, id) WHERE contest <> '';

-- Tournaments.
INSERT INTO contests (id, kind, starts_at, ends_at, terms, quiet)
SELECT 'tournament:' || id, 'TOURNAMENT', starts_at, ends_at,
       jsonb_build_object('name', name, 'scoring', 'POINTS', 'points', points, 'bestOf', best_of), announced
FROM tournaments;

-- Months. A gain runs from the month's first round that began with a rating which was not provisional.
-- The history does not say which month a correction reached, so only the latest gain is taken from the player.
SET LOCAL timezone = 'UTC';
INSERT INTO month_gains (player, month, gain, tier)
SELECT player, month, coalesce(sum(after - before) FILTER (WHERE sequence >= first_counted), 0), (array_agg(level_after ORDER BY sequence DESC))[1]
FROM (
    SELECT *, min(sequence) FILTER (WHERE level_before > 0 AND NOT correction) OVER (PARTITION BY player, month) AS first_counted
    FROM (SELECT *, date_trunc('month', at) AS month FROM quiz_changes WHERE marque = '') AS overall
) AS changes
GROUP BY player, month HAVING bool_or(level_after > 0 AND NOT correction) AND (array_agg(level_after ORDER BY sequence DESC))[1] > 0;

UPDATE month_gains SET gain = (quiz #>> '{overall,value}')::float8 - (quiz ->> 'monthBase')::float8
FROM players
WHERE players.id = player AND quiz ? 'monthBase' AND date_trunc('month', (quiz ->> 'lastAnswerAt')::timestamptz) = month;
CREATE INDEX month_gains_by_month ON month_gains (month);

INSERT INTO contests (id, kind, starts_at, ends_at, quiet)
SELECT DISTINCT 'month:' || to_char(month, 'YYYY-MM'), 'MONTH', month, month + interval '1 month', month + interval '1 month' <= now() FROM month_gains;

-- Seasons: those that are archived, and the first whose end the feed has yet to tell of.
INSERT INTO contests (id, kind, starts_at, ends_at, rule_set, quiet)
SELECT 'season:' || season, 'SEASON',
       CASE WHEN season = 0 THEN '0001-01-01 00:00Z' ELSE first_season_starts_at + (season - 1) * season_seconds * interval '1 second' END,
       first_season_starts_at + season * season_seconds * interval '1 second',
       coalesce(rule_set, -2), NOT EXISTS (SELECT FROM feed_season AS untold WHERE untold.season <= known.season)
FROM league, (SELECT season, rule_set FROM archives FULL JOIN feed_season USING (season)) AS known;

INSERT INTO entrants (contest, player, ranked, merit, badge)
SELECT 'season:' || season, player, true, rating, grade FROM trophies JOIN archives USING (season) ORDER BY 1, 2;

INSERT INTO entrants (contest, player, unseen, bar)
SELECT c.id, f.player, true, CASE WHEN p.excluded AND p.excluded_since < c.ends_at THEN 'EXCLUDED' ELSE 'INELIGIBLE' END
FROM forfeits AS f JOIN contests AS c ON c.id = 'season:' || f.season JOIN players AS p ON p.id = f.player
ON CONFLICT DO NOTHING;

-- The others who are deleted left after the archive, and so leave a gap.
INSERT INTO entrants (contest, player)
SELECT 'season:' || season, player FROM season_licenses JOIN archives USING (season) JOIN players ON players.id = player WHERE rule_set > 0 AND deleted
ON CONFLICT DO NOTHING;

-- Storage version 1 kept nothing of such a gap but its line. It becomes an entrant with that number, negated,
-- and a merit that keeps the rank of the trophy below.
INSERT INTO entrants (contest, player, ranked, merit, badge)
SELECT 'season:' || season, -missing, true, rating + CASE WHEN missing < rank THEN 1e-9 ELSE 0 END, grade
FROM (
    SELECT t.season, t.rating, t.grade, t.rank + s.shift AS rank, t.line + s.shift AS line,
           lag(t.line + s.shift, 1, 0) OVER (PARTITION BY t.season ORDER BY t.line + s.shift) AS above
    FROM trophies AS t JOIN archives AS a ON a.season = t.season AND a.rule_set <= 0,
         LATERAL (SELECT coalesce(max(b.shift), 0) AS shift FROM trophy_bands AS b WHERE b.season = t.season AND b.band = band_of(t.rating)) AS s
) AS held, generate_series(above + 1, line - 1) AS missing
ON CONFLICT DO NOTHING;

DROP TABLE tournaments, archives, forfeits, feed_season, season_marks, trophies, trophy_bands;
DROP FUNCTION band_of;
