/* Decides which objects and pairs have an instance of each rule, and takes them through frames. */
#pragma once
#include "core/logic/instance.h"
#include "core/logic/population.h"
G_BEGIN_DECLS

/* Each takes from 100 bytes to a few kB. */
#define ACT_MAX_INSTANCES 2000000

typedef struct _ActDocket ActDocket;

/* All three must outlive it. Unless @for_unseen, a certainty is given only at a frame that has seen
 * one of its objects. */
ActDocket *act_docket_new (ActRules *rules, ActPopulation *population, ActOutlet *outlet,
                           gboolean for_unseen);
void act_docket_free (ActDocket *self);

/* Makes the outlet's frame a position of every instance. Fails if there would be too many. */
gboolean act_docket_step (ActDocket *self, GError **error);

/* Ends the instances that @subject is part of. */
void act_docket_dismiss (ActDocket *self, ActSubject *subject, ActEnding ending);

G_END_DECLS
