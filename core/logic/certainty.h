/* How certain it is that a claim holds of one object or two. */
#pragma once
#include "core/logic/subject.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* Returns: the probability, or NaN if an input is missing. @map is %NULL if there is no model. */
double act_claim_certainty (const ActClaim *claim, const ActRules *rules, const ActMap *map,
                            const ActSubject *const subjects[2]);

G_END_DECLS
