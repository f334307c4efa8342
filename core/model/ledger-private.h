/* What the files of #ActLedger share. */
#pragma once
#include "core/model/ledger.h"
G_BEGIN_DECLS

#define ACT_LEDGER_MAX_ENTRIES 2048

/* Hashes of one observation: of its time, and of its time, position and id together. */
typedef struct {
  guint32 when, what;
} ActSighted;

/* One track or piece. The file holds its words in this order, each little-endian. */
typedef struct {
  ActSighted first, last;
  guint32 whole;  /* a hash of all its times and positions, and the two flags below */
  guint32 serial; /* how many were entered before it */
  guint32 timeline;
} ActLedgerEntry;

#define ACT_ENTRY_CUT 1U    /* it may have gone on */
#define ACT_ENTRY_PINNED 2U /* it was among the first of a stream */

/* Input that was learned without a gap, in one run or in several that overlapped. */
typedef struct {
  guint32 id;
  gint64 until; /* the data time at which its last track ended */
} ActTimeline;

struct _ActLedger {
  GArray *entries;   /* ActLedgerEntry, oldest first */
  GArray *timelines; /* ActTimeline: those that have entries */
  guint32 entered;
  guint32 recall; /* so many of the newest entries are all there */
  ActBookmark bookmark;

  struct {
    guint name;
    guint64 paths;
    guint32 entered;   /* by this stream, whose entries are the newest */
    GHashTable *index; /* the hashes of the other entries, or %NULL until they are needed */
    gint64 horizon;    /* none of those ended later */
    gboolean writing;  /* whether `timeline`, where its entries go, is set */
    guint32 timeline;
    guint64 matches;      /* since its last new track: it seems to repeat the timeline of `found` */
    ActLedgerEntry found; /* the last that it matched */
    guint64 read_before;  /* the position that the bookmark had reached when it began */
    gboolean resumed;     /* whether a track from before that may still come */
  } stream;
};

G_END_DECLS
