# shellcheck shell=bash
# Sanitized builds have none.
[[ -f build/elements/embed/GstAct-1.0.typelib ]] || skip "needs the typelib"
