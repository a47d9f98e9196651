#!/bin/sh
# Makes the cook server's user and its folder. The service stays off until it is enabled.

set -e
if [ "$1" = configure ]; then
  getent passwd contentd >/dev/null ||
    adduser --quiet --system --group --no-create-home --home /var/lib/contentd contentd
  [ -d /var/lib/contentd ] || install -d -o contentd -g contentd /var/lib/contentd
  if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || true
    systemctl try-restart contentd-cook-server.service || true
  fi
fi
