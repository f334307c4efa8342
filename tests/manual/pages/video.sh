# shellcheck shell=bash
film street.mp4
export camera=file://$PWD/street.mp4
simulate num-tracks=10 seed=2 >north.csv
simulate num-tracks=10 seed=3 >south.csv
