#!/bin/sh
# Runs on the Pi, over ssh, with the program on standard input. It needs no root.
set -eu
program=$HOME/.local/bin/warpspot-firmware
units=$HOME/.config/systemd/user
mkdir -p "${program%/*}" "$units"

cat >"$program.new"
chmod +x "$program.new"
mv "$program.new" "$program"

cat >"$units/warpspot.service" <<'UNIT'
[Unit]
Description=warpspot gesture spotter

[Service]
ExecStart=%h/.local/bin/warpspot-firmware --json
Restart=always
RestartSec=1

[Install]
WantedBy=default.target
UNIT
systemctl --user daemon-reload
systemctl --user enable warpspot.service
systemctl --user restart warpspot.service
loginctl enable-linger || echo "The service will only run while $(id -un) is logged in." >&2
