/* A group as the sketch holds it: the recent tracks that go one way. */
#pragma once
#include "core/learners/routes/corridor.h"
#include "core/learners/routes/sketch.h"
G_BEGIN_DECLS

#define ACT_MAX_MEMBERS 48
#define ACT_MAX_TRACES 512

enum {
  ACT_ENTRY,
  ACT_EXIT,
  ACT_N_ENDS
};

typedef struct _ActBundle ActBundle;

struct _ActBundle {
  ActCorridor *corridor; /* a function of the first `corridor->n` traces, so it is never saved */
  double weight;         /* of its own tracks */
  guint64 count;
  guint key, route, zones[ACT_N_ENDS];
  const char *name;
  ActBundle *host;   /* the longer one that it runs along, or %NULL */
  gboolean is_part;  /* its tracks are the host's, cut short */
  gboolean changed;  /* the corridor is new since the last regrouping */
  gboolean is_drawn; /* its one track is a line that a user drew */
  GArray *traces;    /* by rising serial */
  guint n_members;
};

static inline ActTrace *
act_bundle_trace (const ActBundle *self, guint index)
{
  return &g_array_index (self->traces, ActTrace, index);
}

/* The serial of its latest track. */
static inline guint64
act_bundle_latest (const ActBundle *self)
{
  return act_bundle_trace (self, self->traces->len - 1)->serial;
}

/* Returns: (transfer full): one with no traces, and no corridor until it is refitted */
ActBundle *act_bundle_new (guint key);
void act_bundle_free (ActBundle *self);

/* Adds a track, which may become one of at most @quota members. */
void act_bundle_take (ActBundle *self, const ActPath *path, const ActShape *shape, guint64 serial,
                      guint quota, const ActScale *scale);

/* Drops old traces and members past @quota, and fits the corridor to what is left. */
void act_bundle_refit (ActBundle *self, guint quota, const ActScale *scale);

/* Deals the traces of both, @a's listed first, by @sides, along with their weight. Both then need
 * refitting. */
void act_bundle_deal (ActBundle *a, ActBundle *b, const gboolean *sides);

/* The share of members that were not cut at @end. */
double act_bundle_uncut (const ActBundle *self, guint end);

G_END_DECLS
