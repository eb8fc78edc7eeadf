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
      # The import table of docs/architecture.md.
      rules:
        ledger-and-cdp:
          files: ["!$test", "${config-path}/ledger/**", "${config-path}/cdp/**"]
          deny:
            - pkg: github.com/webai-cli/webai/ledger
            - pkg: github.com/webai-cli/webai/cdp
            - pkg: github.com/webai-cli/webai/session
            - pkg: github.com/webai-cli/webai/provider
            - pkg: github.com/webai-cli/webai/lease
        session:
          files: ["!$test", "${config-path}/session/**"]
          deny:
            - pkg: github.com/webai-cli/webai/cdp
            - pkg: github.com/webai-cli/webai/provider
            - pkg: github.com/webai-cli/webai/lease
        lease:
          files: ["!$test", "${config-path}/lease/**"]
          deny:
            - pkg: github.com/webai-cli/webai/session
            - pkg: github.com/webai-cli/webai/provider
            - pkg: github.com/webai-cli/webai/recovery
            - pkg: github.com/webai-cli/webai/finalizer
            - pkg: github.com/webai-cli/webai/monitor
        provider:
          files: ["!$test", "${config-path}/provider/**"]
          deny:
            - pkg: github.com/webai-cli/webai/lease
            - pkg: github.com/webai-cli/webai/recovery
            - pkg: github.com/webai-cli/webai/finalizer
            - pkg: github.com/webai-cli/webai/monitor
        finalizer-and-monitor:
          files: ["!$test", "${config-path}/finalizer/**", "${config-path}/monitor/**"]
          deny:
            - pkg: github.com/webai-cli/webai/lease
            - pkg: github.com/webai-cli/webai/recovery
            - pkg: github.com/webai-cli/webai/finalizer
            - pkg: github.com/webai-cli/webai/monitor
        recovery:
          files: ["!$test", "${config-path}/recovery/**"]
          deny:
            - pkg: github.com/webai-cli/webai/finalizer
        fixtures:
          files: ["!$test", "${config-path}/fixtures/**"]
          deny:
            - pkg: github.com/webai-cli/webai/ledger
            - pkg: github.com/webai-cli/webai/session
            - pkg: github.com/webai-cli/webai/provider
            - pkg: github.com/webai-cli/webai/lease
            - pkg: github.com/webai-cli/webai/recovery
            - pkg: github.com/webai-cli/webai/finalizer
            - pkg: github.com/webai-cli/webai/monitor
        below-the-engine:
          files: ["!$test", "${config-path}/ledger/**", "${config-path}/cdp/**", "${config-path}/session/**", "${config-path}/provider/**", "${config-path}/lease/**", "${config-path}/recovery/**", "${config-path}/finalizer/**", "${config-path}/monitor/**", "${config-path}/fixtures/**"]
          deny:
            - pkg: github.com/webai-cli/webai/contract
            - pkg: github.com/webai-cli/webai/internal/engine
            - pkg: github.com/webai-cli/webai/internal/store
            - pkg: github.com/webai-cli/webai/internal/catalog
            - pkg: github.com/webai-cli/webai/internal/chrome
        front-ends:
          files: ["!$test", "${config-path}/cmd/**", "${config-path}/internal/httpapi/**", "${config-path}/internal/mcp/**", "${config-path}/internal/remote/**", "${config-path}/internal/queue/**", "${config-path}/internal/dashboard/**"]
          deny:
            - pkg: github.com/webai-cli/webai/cdp
            - pkg: github.com/webai-cli/webai/recovery
            - pkg: github.com/webai-cli/webai/monitor
            - pkg: github.com/webai-cli/webai/internal/store
        only-front-ends-use-front-ends:
          files: ["!$test", "${config-path}/**", "!${config-path}/cmd/**", "!${config-path}/internal/httpapi/**", "!${config-path}/internal/mcp/**", "!${config-path}/internal/remote/**", "!${config-path}/internal/queue/**", "!${config-path}/internal/dashboard/**"]
          deny:
            - pkg: github.com/webai-cli/webai/internal/httpapi
            - pkg: github.com/webai-cli/webai/internal/mcp
            - pkg: github.com/webai-cli/webai/internal/remote
            - pkg: github.com/webai-cli/webai/internal/queue
            - pkg: github.com/webai-cli/webai/internal/dashboard
            - pkg: github.com/webai-cli/webai/fixtures
        the-root-is-for-users:
          files: ["!$test", "${config-path}/**"]
          deny:
            - pkg: github.com/webai-cli/webai$
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `.*\.Close` is not checked'
      # The soak and the developer tools drive the product from outside.
      - linters: [depguard]
        path: ^internal/(e2e|tools|testworld)/
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
