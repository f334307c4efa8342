# shellcheck shell=bash
film street.mp4
