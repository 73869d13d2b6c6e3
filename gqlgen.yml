schema:
  - schema.graphqls

exec:
  package: generated
  filename: graph/internal/generated/generated.go
  # Items of one list that run at once, each on a goroutine. A whole page still loads in one batch.
  worker_limit: 100

model:
  package: model
  filename: graph/internal/model/generated.go

# There is no resolver block: resolvers are written by hand, a file for each noun.

autobind:
  - github.com/pitboard/pitboard/graph/internal/model

omit_complexity: true # The transport computes costs from the schema.
omit_gqlgen_version_in_file_notice: true
omit_resolver_fields: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true

models:
  ID:
    model: github.com/99designs/gqlgen/graphql.ID
  Int:
    model:
      - github.com/99designs/gqlgen/graphql.Int32
  Time:
    model: github.com/pitboard/pitboard/graph/internal/model.Time
  Date:
    model: github.com/pitboard/pitboard/graph/internal/model.Date

  # An extra field carries what a type's resolvers work from. No client can select it.
  Board:
    extraFields:
      Ranking: { type: github.com/pitboard/pitboard/domain/board.Board }
    fields:
      size: &resolver { resolver: true }
      entries: *resolver
      entry: *resolver
      around: *resolver
      among: *resolver
      distribution: *resolver
      contest: *resolver
  BoardEntry:
    extraFields: &player-id
      Who: { type: github.com/pitboard/pitboard/domain.PlayerID }
    fields:
      player: *resolver
  CreatureBoard:
    extraFields:
      Ranking: { type: github.com/pitboard/pitboard/domain/board.Board }
    fields:
      size: *resolver
      entries: *resolver
      entry: *resolver
      around: *resolver
  CreatureBoardEntry:
    fields:
      creature: *resolver
  Contest:
    extraFields: &contest
      Stored: { type: github.com/pitboard/pitboard/domain/contest.Contest }
    fields:
      board: *resolver
      heldBy: *resolver
      tournament: *resolver
  Placing:
    extraFields: *player-id
    fields:
      account: *resolver
  Tournament:
    extraFields: *contest
    fields:
      board: *resolver
      races: *resolver
      bestRace: *resolver
  Track:
    fields:
      bestRace: *resolver
  EditTournamentInput:
    fields:
      bestOf: { omittable: true }

  Player:
    extraFields: &player
      Stored: { type: "*github.com/pitboard/pitboard/domain.Player" }
    fields:
      creatures: *resolver
      ratingHistory: *resolver
      quiz: *resolver
      racedOnlyBots: *resolver
  Account:
    extraFields: *player
    fields:
      creatures: *resolver
      ratingHistory: *resolver
      quiz: *resolver
      openRound: *resolver
      dailyRound: *resolver
      rounds: *resolver
      attempt: *resolver
      challengeResult: *resolver
      profileLocked: *resolver
      barredNames: *resolver
      formerNames: *resolver
      exclusions: *resolver
      linkedIssuers: *resolver
      export: *resolver
      racedOnlyBots: *resolver
  UpdateProfileInput:
    fields:
      pseudonym: { omittable: true }
      country: { omittable: true }
      club: { omittable: true }
  RatingChange:
    extraFields:
      Stored: { type: github.com/pitboard/pitboard/domain.RatingChange }
    fields:
      seasonPull: *resolver
      race: *resolver
      marque: *resolver

  Pilot:
    extraFields:
      Who: { type: github.com/pitboard/pitboard/domain.PlayerID }
      Now: { type: github.com/pitboard/pitboard/domain/racing.Pilot }
      Ranked: { type: bool }
    fields:
      grade: *resolver
      designation: *resolver
      rank: *resolver
      trophies: *resolver
      seasonPull: *resolver
      winCount: *resolver
      podiumCount: *resolver
  GradeInfo:
    fields:
      share: *resolver
  Season:
    fields:
      contest: *resolver
      trophies: *resolver
  Trophy:
    extraFields: *player-id
    fields:
      player: *resolver

  Creature:
    extraFields:
      Stored: { type: github.com/pitboard/pitboard/domain/paddock.Creature }
    fields:
      owner: *resolver
      specimen: *resolver
  Stats:
    model: github.com/pitboard/pitboard/domain/specimen.Stats
  NormalizedStats:
    model: github.com/pitboard/pitboard/domain/specimen.Normalized
  Morphology:
    model: github.com/pitboard/pitboard/domain/specimen.Morphology
  MorphologyInput:
    model: github.com/pitboard/pitboard/domain/specimen.Morphology
  RaceRecord:
    fields:
      bestTimes: *resolver
      corrections: *resolver
      correctionsHead: *resolver
      entries: *resolver
      seal: *resolver
  RecordEntry:
    extraFields:
      RaceID: { type: string }
    fields:
      race: *resolver

  Race:
    extraFields:
      Stored: { type: "*github.com/pitboard/pitboard/domain/paddock.Race" }
    fields:
      entries: *resolver
      tournament: *resolver
      openSeconds: *resolver
  RaceEntry:
    extraFields:
      Entry: { type: github.com/pitboard/pitboard/domain/paddock.Entry }
      Change: { type: int32 }
      Corrected: { type: "*float64" }
    fields:
      player: *resolver
      creature: *resolver
      ratingDelta: *resolver

  QuizProfile:
    extraFields: *player
    fields:
      rank: *resolver
      marques: *resolver
  QuizProgress:
    extraFields: *player
    fields:
      rank: *resolver
      marques: *resolver
      unseenFacts: *resolver
      unseenInDaily: *resolver
      streak: *resolver
  MarqueRating:
    extraFields:
      Stored: { type: "*github.com/pitboard/pitboard/domain.Player" }
      MarqueID: { type: string }
    fields:
      marque: *resolver
      rank: *resolver
  Question:
    extraFields:
      Stored: { type: github.com/pitboard/pitboard/domain/quiz.Question }
    fields:
      marque: *resolver
      shown: *resolver
      answerCount: *resolver
      correctRate: *resolver
      optionShares: *resolver
      suspect: *resolver
      suspectedOption: *resolver
      reportCount: *resolver
      reports: *resolver
  EditQuestionInput:
    fields:
      fact: { omittable: true }
      marque: { omittable: true }
      chapter: { omittable: true }
      explanation: { omittable: true }
  Round:
    fields:
      challenge: *resolver
  Answer:
    extraFields:
      Sealed: { type: bool }
  AskedQuestion:
    extraFields:
      MarqueID: { type: string }
      Sealed: { type: bool }
    fields:
      marque: *resolver
  Review:
    extraFields: *player-id
    fields:
      account: *resolver

  Correction:
    extraFields:
      Stored: { type: github.com/pitboard/pitboard/domain/recount.Correction }
    fields:
      account: *resolver
      reason: *resolver
      reverts: *resolver
      races: *resolver
      revertedBy: *resolver
      moves: *resolver
      paidRaces: *resolver
      changes: *resolver
  RaceChange:
    extraFields:
      Correction: { type: int64 }
    fields:
      before: *resolver
      after: *resolver
  CorrectionMove:
    extraFields: *player-id
    fields:
      account: *resolver

  FeedItem:
    extraFields: &feed-item
      Stored: { type: github.com/pitboard/pitboard/domain/feed.Item }
    fields:
      account: *resolver
      creature: *resolver
      correction: *resolver
      contest: *resolver
      tournament: *resolver
  Highlight:
    extraFields: *feed-item
    fields:
      tournament: *resolver

  AuditEntry:
    extraFields: *player-id
    fields:
      account: *resolver
