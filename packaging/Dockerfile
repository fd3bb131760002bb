# UNTESTED: this has never been built or run. See docs/installing.md.
#
#   docker build -f packaging/Dockerfile -t alcove .

FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
ENV CGO_ENABLED=0 GOARCH=$TARGETARCH
RUN go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/alcove ./cmd/alcove \
 && packaging/notices >/out/THIRD-PARTY-NOTICES.txt

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates ffmpeg tesseract-ocr espeak-ng libvips-tools va-driver-all \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o 1000 -g 1000 -m 700 /data
COPY --from=build /out/alcove /usr/bin/
COPY --from=build /src/LICENSE /out/THIRD-PARTY-NOTICES.txt /usr/share/doc/alcove/
USER 1000:1000
ENV ALCOVE_DATA=/data HOME=/data
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["alcove"]
CMD ["serve"]
