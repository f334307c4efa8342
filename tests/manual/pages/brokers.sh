# shellcheck shell=bash
PATH=$PATH:/usr/sbin
requires mosquitto nats-server
for element in actmqttsink actnatssink; do
  gst-inspect-1.0 $element &>/dev/null || skip "needs $element"
done

# Prints a port that nothing has, from below those that the system hands out.
free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) &&
    grep -qs ":$(printf %04X $port) " /proc/net/tcp /proc/net/tcp6; do :; done
  echo $port
}

export MQTT_PORT NATS_PORT CLOSED_PORT
MQTT_PORT=$(free_port) NATS_PORT=$(free_port) CLOSED_PORT=$(free_port)
echo secret >north.password
printf 'listener %s 127.0.0.1\nallow_anonymous true\n' "$MQTT_PORT" >mosquitto.conf
mosquitto -c mosquitto.conf &>mosquitto.log &
nats-server --jetstream --store_dir "$PWD" --addr 127.0.0.1 --port "$NATS_PORT" &>nats.log &
