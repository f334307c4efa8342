# shellcheck shell=bash

# compare EXPORT COUNTS: each vehicle's own first and last rows say which row it belongs in. The
# counts may leave the strays unassigned, which are 3% of the traffic, but must put none elsewhere.
compare() {
  awk -F'[;,]' '
    function arm(x, y) { return x * x > y * y ? (x > 0 ? "East" : "West") : (y > 0 ? "North" : "South") }
    function quarter(minutes) { return int(minutes / 15) }
    NR == FNR && $1 ~ /^[0-9]+$/ && $5 < 500 { # but for the wild fixes
      vehicle = $1 % 1000
      if (!(vehicle in start)) start[vehicle] = quarter(substr($2, 15, 2)) " " arm($3, $5) " " $7
      end[vehicle] = arm($3, $5)
    }
    NR == FNR { next }
    FNR == 1 { for (vehicle in start) truth[start[vehicle] "\n" end[vehicle]]++; next }
    { total += $7 }
    $5 == "unassigned" { unassigned += $7; next }
    $7 > truth[quarter(substr($1, 15, 2)) " " $3 " " $6 "\r\n" $4] { print "too many: " $0; wrong = 1 }
    END { exit wrong || total != 750 || unassigned > 0.03 * total }' "$1" "$2"
}

check() {
  compare week-12.csv counts-12.csv
  compare week-13.csv counts-13.csv
  test -s junction.png
}
