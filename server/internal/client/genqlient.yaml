schema: ../../../schema.graphqls
operations: [operations/*.graphql]
generated: generated.go
package: client

bindings:
  Time: { type: time.Time }
