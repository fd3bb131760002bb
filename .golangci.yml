version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      # Titles and names in tests are spelled as files spell them.
      mode: restricted
    depguard:
      # Imports point only downward. The order within core and the isolation
      # of features are held by internal/app/layers_test.go.
      rules:
        platform:
          files: ["**/internal/platform/**"]
          deny:
            - &format { pkg: github.com/alcove-library/alcove/internal/format, desc: platform knows no media }
            - &provider { pkg: github.com/alcove-library/alcove/internal/provider, desc: imports point downward }
            - &core { pkg: github.com/alcove-library/alcove/internal/core, desc: imports point downward }
            - &feature { pkg: github.com/alcove-library/alcove/internal/feature, desc: imports point downward }
            - &compat { pkg: github.com/alcove-library/alcove/internal/compat, desc: imports point downward }
            - &app { pkg: github.com/alcove-library/alcove/internal/app, desc: imports point downward }
        format:
          files: ["**/internal/format/**"]
          deny:
            - { pkg: github.com/alcove-library/alcove/internal/platform/db, desc: readers never touch the store }
            - *provider
            - *core
            - *feature
            - *compat
            - *app
        provider:
          files: ["**/internal/provider/**"]
          deny: [*core, *feature, *compat, *app]
        core:
          files: ["**/internal/core/**", "!$test"]
          deny: [*feature, *compat, *app]
        feature:
          files: ["**/internal/feature/**", "!$test"]
          deny: [*compat, *app]
        compat:
          files: ["**/internal/compat/**", "!$test"]
          deny: [*app]
  exclusions:
    presets: [std-error-handling]
    paths: [web/node_modules]
    rules:
      # A WebAssembly plugin's main is never run.
      - { path: ^examples/, linters: [gochecknoinits] }

formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
