# shellcheck shell=bash
gst-launch-1.0 -q actsimsrc num-tracks=60 ! actlearn model=scene.actmodel ! fakesink
