version: "2"

run:
  build-tags: [soak, fleet, apps]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, exhaustive, revive]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      # A default must not swallow Unknown.
      default-signifies-exhaustive: false
    depguard:
      # The import table of the architecture. Each rule lists the packages that
      # may import its subject; the leaves under internal/ are open to all.
      rules:
        ledger:
          deny: [{ pkg: github.com/webai-cli/webai/ledger, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/session/**"
            - "!${config-path}/provider/**"
            - "!${config-path}/lease/**"
            - "!${config-path}/recovery/**"
            - "!${config-path}/finalizer/**"
            - "!${config-path}/monitor/**"
            - "!${config-path}/internal/store/**"
            - "!${config-path}/internal/blob/**"
            - "!${config-path}/internal/server/**"
            - "!${config-path}/cmd/webai/**"
            - "!${config-path}/*.go"
        session:
          deny: [{ pkg: github.com/webai-cli/webai/session, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/provider/**"
            - "!${config-path}/recovery/**"
            - "!${config-path}/finalizer/**"
            - "!${config-path}/monitor/**"
            - "!${config-path}/internal/store/**"
            - "!${config-path}/internal/server/**"
            - "!${config-path}/cmd/webai/**"
            - "!${config-path}/*.go"
        cdp:
          deny: [{ pkg: github.com/webai-cli/webai/cdp, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/provider/**"
            - "!${config-path}/lease/**"
            - "!${config-path}/recovery/**"
            - "!${config-path}/finalizer/**"
            - "!${config-path}/monitor/**"
            - "!${config-path}/fixtures/**"
            - "!${config-path}/*.go"
        provider:
          deny: [{ pkg: github.com/webai-cli/webai/provider, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/recovery/**"
            - "!${config-path}/finalizer/**"
            - "!${config-path}/monitor/**"
            - "!${config-path}/*.go"
            - "!${config-path}/provider/**"
        lease:
          deny: [{ pkg: github.com/webai-cli/webai/lease, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/recovery/**"
            - "!${config-path}/internal/store/**"
            - "!${config-path}/*.go"
        recovery:
          deny: [{ pkg: github.com/webai-cli/webai/recovery, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/*.go"
        finalizer:
          deny: [{ pkg: github.com/webai-cli/webai/finalizer, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/*.go"
        monitor:
          deny: [{ pkg: github.com/webai-cli/webai/monitor, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/*.go"
        store:
          deny: [{ pkg: github.com/webai-cli/webai/internal/store, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/*.go"
            - "!${config-path}/internal/store/**"
        webai:
          deny: [{ pkg: github.com/webai-cli/webai$, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/internal/server/**"
            - "!${config-path}/cmd/webai/**"
        server:
          deny: [{ pkg: github.com/webai-cli/webai/internal/server, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/cmd/webai/**"
            - "!${config-path}/internal/server/**"
        fixtures:
          deny: [{ pkg: github.com/webai-cli/webai/fixtures, desc: not in the import table }]
          files:
            - "!$test"
            - "!${config-path}/cmd/webai/**"
            - "!${config-path}/fixtures/**"
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `.*\.Close` is not checked'
      # The soak and the developer tools drive the product from outside.
      - linters: [depguard]
        path: ^internal/(soak|tools|testworld)/
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
