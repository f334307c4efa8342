/* Notices when tracks of several sources are taken for one scene, though they may not be in the
 * same coordinates. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  const char *first; /* the first source that was named */
  const char *other; /* the first that differed from it, or %NULL */
  gboolean pixels;   /* some state was in the pixels of an image */
  gboolean unknown;  /* some state was in plain x and y, which may or may not be on the ground */
  gboolean advised;
} ActSources;

/* Whether the position of @state is a point of its box, and so in pixels. One that has been
 * projected keeps its box, but no longer lies on its centre line. */
gboolean act_state_is_in_its_box (const ActState *state);

/* Notes the states of @frame. Fails if there are several sources, and pixels among them. */
gboolean act_sources_check (ActSources *self, const ActFrame *frame, GError **error);

/* Returns: (transfer full) (nullable): a warning, once, if nothing tells whether the sources share
 * their coordinates */
GError *act_sources_advise (ActSources *self);

G_END_DECLS
