# shellcheck shell=bash
# The fork of the last sections. Its ids vary, so they are read from the last route's chain.
gst-launch-1.0 -q actsimsrc scene=t-crossing ! actlearn model=fork.actmodel ! fakesink
read -ra chain < <(act-model show fork.actmodel --json | sed -n 's/.*"chain":\[\(.*\)\].*/\1/p' | tail -1 | tr , ' ')
act-model name fork.actmodel activity "${chain[0]}" Approach "${chain[-1]}" Branch >/dev/null
