/* Warnings about rules that may stay silent by mistake. Each function appends to @warnings. */
#pragma once
#include "core/logic/rules.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* Notes which names @map has; it is %NULL if there is no model. If @final, a name that is missing
 * is reported, once. */
void act_advise_on_names (ActRules *rules, const ActMap *map, gboolean final, GPtrArray *warnings);

/* Reports intervals that are narrower than @period, in nanoseconds. */
void act_advise_on_intervals (const ActRules *rules, gint64 period, GPtrArray *warnings);

/* Reports rules for whose classes the stream has had no objects. */
void act_advise_on_classes (const ActRules *rules, GPtrArray *warnings);

G_END_DECLS
