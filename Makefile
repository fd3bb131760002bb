# See docs/development.md.

export CGO_ENABLED := 0
# Without their paths, checkouts share what Go has compiled.
export GOFLAGS := $(sort $(shell go env GOFLAGS) -trimpath)

NODE_MODULES := web/node_modules/.package-lock.json
FUZZ_TIME ?= 1m
GO_TEST_FLAGS := -short
E2E_FLAGS := --grep-invert @sweep
TARGETS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

SHA256 := $(shell command -v sha256sum || echo shasum -a 256)
WEB_SOURCES_HASH = cd web && find src public index.html package.json package-lock.json tsconfig.json vite.config.ts \
	-type f ! -name '*.test.*' ! -name '.*' | LC_ALL=C sort | xargs $(SHA256) | $(SHA256) | cut -c1-64

.PHONY: build test test-all test-go test-web lint web web-check bench fuzz kills
.PHONY: release release-check moving-in

build:
	go build -o bin/alcove ./cmd/alcove

test: web-check test-go test-web

test-all: GO_TEST_FLAGS :=
test-all: E2E_FLAGS :=
test-all: test

test-go:
	tools/install-missing ffmpeg exiftool rclone rclone-s3 tesseract espeak-ng nats-server zsh fish
	go test -vet=off $(GO_TEST_FLAGS) ./... # the linter runs vet

test-web: build $(NODE_MODULES)
	tools/install-missing ffmpeg chromium nginx openssl tesseract espeak-ng
	go build -o bin/ ./tools/standins ./tools/manyphotos
	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o bin/pick-of-the-day.wasm ./examples/pick-of-the-day
	cd web && npm test && ALCOVE_BINARY=../bin/alcove npm run e2e -- $(E2E_FLAGS)

lint: build $(NODE_MODULES)
	tools/install-missing golangci-lint
	PATH="$(CURDIR)/bin:$$PATH" golangci-lint run ./...
	cd web && npm run lint && npm run typecheck
	@bin/alcove openapi | (cd web && npx openapi-typescript) | cmp -s - web/src/api/schema.gen.ts \
		|| { echo 'web/src/api/schema.gen.ts does not match the API. Run `make web`.' >&2; exit 1; }

web: $(NODE_MODULES)
	cd web && npm run api && npm run build
	@($(WEB_SOURCES_HASH)) > web/dist/.stamp

web-check:
	@test "$$($(WEB_SOURCES_HASH))" = "$$(cat web/dist/.stamp)" \
		|| { echo 'web/dist was not built from these sources. Run `make web` and commit it.' >&2; exit 1; }

bench: build
	tools/install-missing ffmpeg $(if $(filter scan,$(or $(ONLY),scan)),mpd) $(if $(filter thumbnails,$(or $(ONLY),thumbnails)),vips) \
		$(if $(filter photos,$(or $(ONLY),photos)),exiftool) $(if $(filter documents,$(or $(ONLY),documents)),tesseract) $(if $(filter alignment,$(ONLY)),espeak-ng)
	go run ./tools/bench $(if $(ONLY),-only $(ONLY)) $(if $(FOLDER),-folder '$(FOLDER)') $(if $(SMALLER),-smaller '$(SMALLER)') $(if $(PEER),-peer '$(PEER)') $(if $(TRACKS),-tracks $(TRACKS)) $(if $(HOURS),-hours $(HOURS))

kills:
	go test -vet=off -count=1 -v ./internal/app/faults -run NoFault -kills 200 -again 5 -seed $(or $(SEED),1)

moving-in:
	@test -x '$(NAVIDROME)' || { echo 'Name a Navidrome program: make moving-in NAVIDROME=/usr/bin/navidrome' >&2; exit 1; }
	NAVIDROME='$(abspath $(NAVIDROME))' go test -vet=off -count=1 -v ./internal/feature/movein -run RealNavidrome

fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' internal | sed 's|/[^/]*:func||' | \
		while read -r package target; do \
			go test "./$$package" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) || exit; \
		done

release: web-check
	tools/install-missing zip
	packaging/release $(or $(VERSION),$$(packaging/version)) $(TARGETS)

release-check:
	tools/install-missing curl
	packaging/check

$(NODE_MODULES): web/package-lock.json
	tools/install-missing npm
	cd web && npm ci
