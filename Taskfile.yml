version: "3"

tasks:
  default:
    silent: true
    cmd: task --list

  build:
    desc: Build bin/webai
    env:
      CGO_ENABLED: "0"
    cmd: go build -trimpath -o bin/webai{{exeExt}} ./cmd/webai

  demo:
    desc: Run the whole job against the built-in stand-in site
    cmd: scripts/with-chrome go run ./cmd/webai demo

  test:
    desc: Run the tests, on a real Chrome
    cmd: scripts/with-chrome go test -timeout 20m ./...

  test:fleet:
    desc: Run the store's and the fleet's tests on a throwaway PostgreSQL
    cmds:
      - scripts/with-postgres go test -tags fleet ./internal/store
      - scripts/with-chrome scripts/with-postgres go test -tags fleet -run TestFleet ./internal/httpapi

  test:apps:
    desc: Run the main job on real chat apps, in front of a mock model
    cmd: scripts/with-chrome scripts/with-apps go test -tags apps -count 1 -parallel 3 ./internal/e2e/apps {{.CLI_ARGS}}

  lint:
    desc: Lint the Go code and type-check the page scripts
    cmds:
      - task: lint:go
      - task: lint:js

  lint:go:
    desc: Lint the Go code
    env:
      # A shared cache replays another checkout's paths, which the exclusions do not match.
      GOLANGCI_LINT_CACHE: "{{.ROOT_DIR}}/.task/lint"
    cmd: golangci-lint run

  lint:js:
    desc: Type-check the page scripts
    deps: [node-modules]
    cmd: npm run --silent check

  node-modules:
    internal: true
    status:
      - test node_modules/.package-lock.json -nt package-lock.json
    cmd: npm ci --no-audit --no-fund

  compat:
    desc: Check that no change to the Go API breaks a program written against the release
    cmd: go run ./internal/tools/compat 553372c

  bench:
    desc: Measure a query beside its floor, and four jobs at ten times their size
    cmds:
      - task: bench:query
      - task: bench:sizes

  bench:query:
    desc: Measure a query beside its floor (-- -rounds 21)
    deps: [build]
    cmd: scripts/with-chrome go run ./internal/tools/bench -webai bin/webai{{exeExt}} {{.CLI_ARGS}}

  bench:sizes:
    desc: Time a stream, an export, a dry run and a search, each at two sizes
    cmds:
      - scripts/with-chrome go test -run '^$' -bench Stream -benchtime 1x ./internal/e2e
      - go test -p 1 -run '^$' -bench 'Export|PlanTable|Search' -benchtime 20x ./internal/catalog ./internal/batch ./internal/store

  bench:more:
    desc: Run the other benchmarks, which take minutes
    cmd: scripts/with-chrome go test -p 1 -run '^$' -bench . -skip 'Stream|Export|PlanTable|Search' -benchmem ./...

  mutate:
    desc: Break each safeguard in turn, and check that a test notices
    cmd: scripts/with-chrome go run ./internal/tools/mutate

  soak:
    desc: Run sessions under random faults (SESSIONS=1000, SEED=n)
    env:
      SOAK_SESSIONS: '{{.SESSIONS | default "1000"}}'
      SOAK_SEED: "{{.SEED}}"
    cmd: scripts/with-chrome go test -tags soak -run TestSoak -count 1 -timeout 0 -v ./internal/e2e/soak

  dist:
    desc: Build the release archives and packages in dist/ (-- -targets linux/amd64)
    cmd: scripts/dist {{.CLI_ARGS}}

  ci:
    desc: Run all that CI runs
    cmds:
      - task: lint
      - task: compat
      - task: test
      - task: test:fleet
      - task: test:apps
