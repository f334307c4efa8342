/* What the tests of saving share. */
#pragma once
#include "core/model/learner-file.h"
#include "tests/support/support.h"

/* Returns: (transfer full): a learner that holds the file @path, and saves it only when told to */
ActLearner *rig_hold (const char *path);

/* Opens a model as act-model does for an edit. Fails while another learner holds it. */
static inline ActLearner *
rig_open_to_edit (const char *path, GError **error)
{
  return act_learner_open_full (path, NULL, NULL, ACT_OPEN_EXISTING | ACT_OPEN_HELD, error);
}

/* Shows @learner @n_tracks simulated tracks, which differ for each @seed. */
void rig_teach (ActLearner *learner, guint seed, guint n_tracks);

/* Holds @path, teaches it, saves it and lets it go. */
void rig_learn_into (const char *path, guint seed, guint n_tracks);

/* Returns: the sorted names in the folder of @path, with spaces between, until the end of the test
 */
const char *rig_list_beside (const char *path);
