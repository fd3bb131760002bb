# UNTESTED: this has never been run. See docs/installing.md.
#
#   MEDIA=/srv/media docker compose -f packaging/compose.yaml up --detach

name: alcove

services:
  alcove:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    command: [serve, /media]
    ports:
      # IPv4 only: Docker may relay IPv6 from its own address, which would make the internet look like home.
      - "0.0.0.0:7420:7420"
    volumes:
      - data:/data
      # Take :ro away for managed folders.
      - "${MEDIA:?Set MEDIA to the folder that holds your media}:/media:ro"
    # To convert video on an Intel or AMD graphics card, with the number from `getent group render`:
    # devices: [/dev/dri]
    # group_add: ["105"]
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  data:
