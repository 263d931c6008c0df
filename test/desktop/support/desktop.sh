#!/usr/bin/env bash
# A throwaway Linux desktop in the folder $1: X server, session bus, window manager, a panel with a tray, and a
# notification daemon. Prints its DISPLAY when it is up, and ends when its standard input closes.
set -euo pipefail

export HOME=$1 XDG_RUNTIME_DIR=$1 DBUS_SESSION_BUS_ADDRESS=unix:path=$1/bus
# Nothing here talks to the machine's own system bus.
export DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS
export XDG_CURRENT_DESKTOP=XFCE NO_AT_BRIDGE=1 GIO_USE_VFS=local GSETTINGS_BACKEND=memory
cd "$1"

started=()
trap 'kill "${started[@]}" 2>/dev/null; wait' EXIT
start() {
  "$@" </dev/null >>log 2>&1 &
  started+=($!)
}
until_true() {
  for _ in $(seq 600); do "$@" 2>/dev/null && return; sleep 0.1; done
  echo "Gave up waiting for: $*" | cat - log >&2
  exit 1
}
owned() { busctl --user call org.freedesktop.DBus / org.freedesktop.DBus NameHasOwner s "$1" | grep -q true; }

mkdir -p .config/xfce4/xfconf/xfce-perchannel-xml .config/dunst
cat >.config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml <<'XML'
<?xml version="1.0" encoding="UTF-8"?>
<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="32"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty">
    <property name="plugin-1" type="string" value="systray"/>
  </property>
</channel>
XML
cat >.config/dunst/dunstrc <<'INI'
[global]
markup = full
font = Sans 10
width = 400
offset = 10x42
show_indicators = no
mouse_left_click = do_action, close_current
INI
# The bus can start the panel's settings service and nothing else, such as this machine's file manager.
mkdir services
cp /usr/share/dbus-1/services/org.xfce.Xfconf.service services
cat >bus.conf <<XML
<busconfig>
  <type>session</type>
  <listen>$DBUS_SESSION_BUS_ADDRESS</listen>
  <servicedir>$1/services</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
</busconfig>
XML

start Xvfb -displayfd 3 -screen 0 1440x900x24 -nolisten tcp -noreset 3>display
until_true test -s display
DISPLAY=:$(cat display)
export DISPLAY
start dbus-daemon --nofork --config-file=bus.conf
until_true test -S bus
start openbox
start dunst
start xfce4-panel --disable-wm-check
until_true owned org.freedesktop.Notifications
until_true owned org.kde.StatusNotifierWatcher

echo "$DISPLAY"
cat >/dev/null
