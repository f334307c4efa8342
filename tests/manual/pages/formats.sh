# shellcheck shell=bash
requires swipl clingo
simulate scene=airways num-tracks=2 >tracks.csv
