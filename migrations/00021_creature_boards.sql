-- What the creatures' boards are made from: tracks, wins, and outbox rows that name creatures.
-- +goose Up

-- Every writer locks players first, so no race is stored between the counts below and their triggers.
LOCK TABLE players IN EXCLUSIVE MODE;

-- best_times has a row for each creature and spelling of a track. This says which spellings are one track.
CREATE TABLE track_spellings (
    spelling text COLLATE "C" PRIMARY KEY,
    -- domain.TrackKey of the spelling.
    track    text COLLATE "C" NOT NULL,
    -- A track's name is its spelling with the lowest number.
    number   bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    -- SQL cannot fold every script as Go does. It guesses the key, and a job replaces the guess.
    guessed  boolean NOT NULL DEFAULT false
);

CREATE INDEX track_spellings_by_track ON track_spellings (track, number);
CREATE INDEX guessed_track_spellings ON track_spellings (spelling) WHERE guessed;
CREATE INDEX best_times_by_track ON best_times (track, time_ms);

INSERT INTO track_spellings (spelling, track, guessed)
SELECT race ->> 'track', lower(race ->> 'track'), true FROM races
WHERE race ->> 'status' = 'FINISHED' AND race ? 'track' AND race @? '$.entries[*].creature'
GROUP BY race ->> 'track' ORDER BY min((race ->> 'finishedAt')::timestamptz);

-- The creatures that won a race of the first release, if it was rated, with its season.
-- The time is cut to microseconds, since the cast would round it.
-- +goose StatementBegin
CREATE FUNCTION winners_of(race jsonb) RETURNS TABLE (creature text, season integer) LANGUAGE sql STABLE AS $$
    SELECT entry ->> 'creature', greatest(0, 1 + floor(
        extract(epoch FROM regexp_replace(race ->> 'finishedAt', '(\.\d{6})\d+', '\1')::timestamptz - first_season_starts_at) / season_seconds
    ))::integer
    FROM league, jsonb_array_elements(race -> 'entries') AS entry
    WHERE entry ? 'creature' AND entry ? 'change'
      AND (entry ->> 'position')::integer = (SELECT min((e ->> 'position')::integer) FROM jsonb_array_elements(race -> 'entries') AS e)
$$;
-- +goose StatementEnd

-- They are counted first, so that creatures can still be read meanwhile.
CREATE TEMPORARY TABLE early_wins (creature text COLLATE "C", season integer, wins integer) ON COMMIT DROP;

INSERT INTO early_wins
SELECT DISTINCT ON (creature) creature, season, count(*) AS wins FROM races, winners_of(race)
WHERE race @? '$.entries[*].creature' GROUP BY creature, season ORDER BY creature, season DESC;

-- domain.SeasonWins.
ALTER TABLE creatures ADD win_season integer NOT NULL DEFAULT 0, ADD season_wins integer NOT NULL DEFAULT 0;

UPDATE creatures SET win_season = season, season_wins = wins FROM early_wins WHERE id = creature;

-- A row names players or creatures, and never both.
ALTER TABLE outbox ADD creatures text[] NOT NULL DEFAULT '{}';

-- Asks the projector to look at creatures again.
-- +goose StatementBegin
CREATE FUNCTION touch_creatures(ids text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR start IN 1 .. cardinality(ids) BY 250 LOOP
        INSERT INTO outbox (players, creatures, urgent) VALUES ('{}', ids[start : start + 249], false);
    END LOOP;
END
$$;
-- +goose StatementEnd

-- Nodes of the first release know nothing of all this, so these triggers do it for their races.
-- +goose StatementBegin
CREATE FUNCTION rank_creatures() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO track_spellings (spelling, track, guessed)
    SELECT race ->> 'track', lower(race ->> 'track'), true FROM written
    WHERE race ->> 'status' = 'FINISHED' AND race ? 'track' AND race @? '$.entries[*].creature'
    GROUP BY race ->> 'track' ORDER BY 2, min((race ->> 'finishedAt')::timestamptz)
    ON CONFLICT DO NOTHING;

    UPDATE creatures SET win_season = won.season, season_wins = won.wins + CASE WHEN win_season = won.season THEN season_wins ELSE 0 END
    FROM (
        SELECT DISTINCT ON (creature) creature, season, count(*) AS wins FROM written, winners_of(race)
        GROUP BY creature, season ORDER BY creature, season DESC
    ) AS won
    WHERE id = won.creature COLLATE "C" AND win_season <= won.season;

    PERFORM touch_creatures(ARRAY(
        SELECT DISTINCT entry ->> 'creature' FROM written, jsonb_array_elements(race -> 'entries') AS entry
        WHERE race ->> 'status' = 'FINISHED' AND entry ? 'creature'
    ));
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER rank_creatures_of_created_races AFTER INSERT ON races REFERENCING NEW TABLE AS written
FOR EACH STATEMENT WHEN (current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION rank_creatures();

CREATE TRIGGER rank_creatures_of_updated_races AFTER UPDATE ON races REFERENCING NEW TABLE AS written
FOR EACH STATEMENT WHEN (current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION rank_creatures();
