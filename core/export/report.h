/* The members that JSON and GeoJSON share. */
#pragma once
#include "core/model/map.h"
G_BEGIN_DECLS

/* About a centimetre. */
#define ACT_DEGREE_DECIMALS 7

void act_report_activity (ActJsonWriter *json, const ActMapActivity *activity);
void act_report_route (ActJsonWriter *json, const ActMap *map, const ActMapRoute *route);
void act_report_zone (ActJsonWriter *json, const ActMapZone *zone);

G_END_DECLS
