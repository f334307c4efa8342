# shellcheck shell=bash
# What the pipelines share. Each writes to the current folder, and continues the model there.

# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools/setup.sh"

camera=() video_file='' counting=(actcount)

# Readers and decoders, and the H.264 encoder.
video_packages=(gstreamer1.0-plugins-{base,good,bad,ugly} gstreamer1.0-libav)

# The video of the file on standard input, turned upright.
decoding=(filesrc location=/dev/stdin ! decodebin ! video/x-raw
  ! queue ! videoconvert ! videoflip video-direction=auto)

# Says every two seconds how much of a file has been read. It is one of the good plugins.
# shellcheck disable=SC2034 # the scripts use it
progress=(progressreport update-freq=2)

# Passes on the warnings of gst-launch-1.0, and the progress of a run that has lasted a while.
show_news() {
  trap '' INT
  sed -nuE -e '/^WARNING/p' -e '/^progressreport.* \(00:00:0[01]\)/d' \
    -e 's/^progressreport.* \(([0-9:]+)\).*\( *([0-9]+)[.,][0-9] %\)$/\2% done after \1/p' >&2
}

# fail MESSAGE [STATUS]
fail() {
  echo "pipelines/${0##*/}: $1" >&2
  exit "${2:-1}"
}

# prepare_build [PACKAGE...]: sets `build`. ACT_PREBUILT names a finished build to use instead.
prepare_build() {
  build=$(realpath -m -- "${ACT_PREBUILT:-$root/build}")
  if [[ -z ${ACT_PREBUILT:-} ]]; then
    configure "$build"
    install_packages "$@"
    compile "$build" plugin/libgstactivity.so core/learners/{gp/libact-gp,ahmm/libact-ahmm}.so \
      tools/act-model pipelines/live/act-live
  fi
  export GST_PLUGIN_PATH=$build/plugin${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
}

require_file() {
  [[ -r $1 && ! -d $1 ]] || fail "$1 is not a file that can be read"
}

# GStreamer's own errors for a file without video name neither the file nor the cause. A pipe cannot
# be read twice, and goes unchecked.
require_video() {
  [[ ! -f $1 ]] || gst-launch-1.0 -q "${decoding[@]}" ! fakesink num-buffers=1 <"$1" &>/dev/null ||
    fail "$1 holds no video that GStreamer can decode"
}

# choose_tracking [PROPERTY=VALUE...]: sets `tracking` to acttrack, and actproject if it has points.
# The properties of actcount go to `counting`.
choose_tracking() {
  local property projecting=()
  tracking=(videoconvert ! acttrack)
  for property; do
    case $property in
    points=* | units=*) projecting+=("$property") ;;
    interval=* | timezone=*) counting+=("$property") ;;
    [a-z]*=*) tracking+=("$property") ;;
    *) fail "after the video, every argument must be PROPERTY=VALUE" 2 ;;
    esac
  done
  ((${#projecting[@]} == 0)) || tracking+=(! actproject "${projecting[@]}")
}

# choose_camera ADDRESS: sets `camera`. Quotes and backslashes would mean something to gst-launch.
choose_camera() {
  [[ $1 == [a-z]*://* ]] || fail "a camera's address must begin with rtsp:// or the like" 2
  local address=${1//\\/%5C}
  camera=(actcamerasrc "uri=\"${address//\"/%22}\"")
}

# analyse ELEMENT...: runs the elements, which end in states, to events.jsonl, counts.csv,
# annotated.mp4 and the model. Ctrl-C completes them, and so does the end of ACT_SECONDS if that is set.
# A camera's video loses frames rather than hold up the events.
# The encoder needs even sides, and the video is written in fragments to survive a crash.
analyse() {
  local job=("$@" ! actlearn "model=${ACT_MODEL:-scene.actmodel}" ! actclassify
    ! actpredict 'horizons=1,2' ! tee name=each
    each. ! queue ! actenc ! filesink location=events.jsonl buffer-mode=unbuffered
    each. ! queue ! "${counting[@]}" ! filesink location=counts.csv buffer-mode=unbuffered
    each. ! queue ${camera:+leaky=upstream} ! actoverlay ! videoconvert ! videoscale
    ! 'video/x-raw,format=I420,width=[16,8192,2],height=[16,8192,2]'
    ! x264enc speed-preset=veryfast tune=zerolatency pass=qual quantizer=23 bitrate=20000
    ! mp4mux fragment-duration=1000 ! filesink location=annotated.mp4)

  prepare_build "${video_packages[@]}"
  require_video "$video_file"
  # Any part of an address may hold a password.
  echo "Running gst-launch-1.0 -e ${job[*]/#uri=*/uri=ADDRESS}" >&2
  # In its own session it hears Ctrl-C once, from timeout. Twice would abandon the files.
  LC_MESSAGES=C exec timeout --foreground --preserve-status --signal=INT "${ACT_SECONDS:-0}" \
    setsid gst-launch-1.0 -e --no-position "${job[@]}" > >(show_news)
}
