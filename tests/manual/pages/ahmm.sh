# shellcheck shell=bash
simulate num-tracks=20 seed=2 >more.csv
