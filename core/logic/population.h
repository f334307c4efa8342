/* The objects that rules are about: the open tracks, with whatever the rules need to know of them.
 *
 * It recognises and predicts for itself where a frame lacks that, and adds none of it to the frame.
 */
#pragma once
#include "core/logic/subject.h"
#include "core/model/classifier.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  GQueue subjects;       /* ActSubject, oldest first */
  GHashTable *by_number; /* of their tracks */
  GArray *predictors;
  ActClassifier *classifier; /* %NULL unless a rule needs a model */
  ActModel *model;           /* the latest, if it is needed and has learned anything */
} ActPopulation;

ActPopulation *act_population_new (void);
void act_population_free (ActPopulation *self);

/* Gets ready to serve @rules. What has been learned about horizons that they still use is kept. */
void act_population_prepare (ActPopulation *self, const ActRules *rules);

/* Takes in the states of the writable @frame, which may be converted to its model's space. */
gboolean act_population_update (ActPopulation *self, ActFrame *frame, GError **error);

/* Returns: (transfer none) (nullable): the subject of @track */
ActSubject *act_population_find (const ActPopulation *self, const ActTrack *track);
void act_population_remove (ActPopulation *self, ActSubject *subject);

G_END_DECLS
