# shellcheck shell=bash
printf 't,id,x,y,altitude\n' >flights.csv
for second in {0..20}; do
  echo "$second,1,$second,0,$((second * 20))"
done >>flights.csv
cp tracks.csv yard.csv
