version: "2"
sql:
  - engine: postgresql
    schema: ../../../migrations
    queries: queries
    gen:
      go:
        package: queries
        out: queries
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        overrides:
          - db_type: timestamptz
            go_type: time.Time
          - db_type: timestamptz
            nullable: true
            go_type: { import: time, type: Time, pointer: true }
