/* The open tracks of a tracker, to be found by their ids and by when they are due to be lost. */
#pragma once
#include "core/track/watch.h"
G_BEGIN_DECLS

typedef struct {
  const char *source, *id;
} ActTrackKey;

guint act_track_key_hash (gconstpointer key);

typedef struct {
  ActTrackKey key;
  GList turn;        /* its link in `order` */
  char short_id[16]; /* where the key's id is if it fits, to spare a visit to the track */
  gint64 deadline;   /* it is lost at any later time */
  gint64 due;        /* its place in the agenda: never after `deadline`, and seldom moved */
  GSequenceIter *entry;
  ActWatch watch;
} ActOpenTrack;

typedef struct {
  GHashTable *set;   /* by key */
  GSequence *agenda; /* by `due`, and then by number */
  gint64 next_due;   /* nothing is due before this */
  GQueue order;      /* by when they were last found */
  GList *expected;   /* the one that followed the last to be found, the time before; or %NULL */
} ActRegister;

void act_register_init (ActRegister *self);
void act_register_clear (ActRegister *self);

/* Takes @open, of which only the watch is set. It is never due. */
void act_register_add (ActRegister *self, ActOpenTrack *open);

/* Frees @open. */
void act_register_remove (ActRegister *self, ActOpenTrack *open);

/* Says that the watch of @open has begun another track. */
void act_register_update (ActRegister *self, ActOpenTrack *open);

/* Returns: (transfer none) (nullable): the open track of @key */
ActOpenTrack *act_register_find (ActRegister *self, const ActTrackKey *key);

void act_register_reschedule (ActRegister *self, ActOpenTrack *open, gint64 due);

/* Returns: (transfer none) (nullable): the track that is due first */
ActOpenTrack *act_register_get_first (const ActRegister *self);

G_END_DECLS
