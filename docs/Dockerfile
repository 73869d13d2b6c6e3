# An image of Pitboard for use with your own PostgreSQL and Redis. CI does not build it.
#
#   docker build --file docs/Dockerfile --tag pitboard .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /pitboard ./server/cmd/pitboard

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /pitboard /bin/pitboard
USER 65534:65534
ENV PITBOARD_ADDR=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/bin/pitboard"]
CMD ["serve"]
