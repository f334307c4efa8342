/* A track is known by its own observations, never by a file's name or ids alone.
 *
 * When the ledger is full, it keeps the first few entries of each stream, all the newest, and of
 * the rest a share that falls with age. Which those are depends on their hashes, so it can tell of
 * any track whether it would still be listed. A stream that has matched an entry is taken to repeat
 * that entry's timeline, until that ends or the stream brings a track that should be listed and is
 * not. */
#include "core/model/ledger-private.h"
#include <math.h>

/* A stream must repeat this many of another's first tracks in a row to be trusted to go on as it
 * did. */
#define PINNED_PATHS 4
#define MAX_PINNED 256

/* Thinning makes this much room, so that it is seldom needed. */
#define THINNED_ENTRIES (ACT_LEDGER_MAX_ENTRIES * 3 / 4)

/* Two exports of a voyage have different origins, so its metres agree only to rounding. */
#define STEPS_PER_METRE 16

#define FLAGS (ACT_ENTRY_CUT | ACT_ENTRY_PINNED)

typedef struct {
  const ActPath *path;
  const ActSpace *space;
  const ActReceipt *receipt;
  ActLedgerEntry entry;
} Candidate;

ActLedger *
act_ledger_new (void)
{
  ActLedger *self = g_new0 (ActLedger, 1);
  self->entries = g_array_new (FALSE, FALSE, sizeof (ActLedgerEntry));
  self->timelines = g_array_new (FALSE, FALSE, sizeof (ActTimeline));
  self->recall = ACT_LEDGER_MAX_ENTRIES;
  return self;
}

void
act_ledger_free (ActLedger *self)
{
  g_array_unref (self->entries);
  g_array_unref (self->timelines);
  g_clear_pointer (&self->stream.index, g_hash_table_unref);
  g_free (self);
}

static ActLedgerEntry *
get_entry (const ActLedger *self, guint index)
{
  return &g_array_index (self->entries, ActLedgerEntry, index);
}

static ActTimeline *
find_timeline (const ActLedger *self, guint32 id)
{
  for (guint i = self->timelines->len; i-- > 0;)
    if (g_array_index (self->timelines, ActTimeline, i).id == id)
      return &g_array_index (self->timelines, ActTimeline, i);
  return NULL;
}

/* Hashing. Saved ledgers depend on it. */

static guint64
mix (guint64 hash, guint64 word)
{
  const guint64 golden_ratio = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  hash = (hash ^ word) * golden_ratio;
  hash = (hash ^ hash >> 32) * golden_ratio;
  return hash ^ hash >> 32;
}

static guint64
get_time (const Candidate *candidate, guint sample)
{
  return candidate->receipt->start
         + (guint64) llrint (candidate->path->samples[sample].t * ACT_SECOND);
}

static guint64
hash_sample (const Candidate *candidate, guint sample)
{
  guint64 hash = mix (1, get_time (candidate, sample));
  for (guint axis = 0; axis < candidate->path->axes; axis++) {
    double x = candidate->path->samples[sample].position[axis];
    union {
      double value;
      guint64 bits;
    } rounded = { (candidate->space->kind == ACT_SPACE_GEOGRAPHIC ? rint (x * STEPS_PER_METRE) : x)
                  + 0.0 };
    hash = mix (hash, rounded.bits);
  }
  return hash;
}

static ActSighted
sight (const Candidate *candidate, guint sample)
{
  return (ActSighted){ mix (1, get_time (candidate, sample)),
                       mix (hash_sample (candidate, sample), candidate->receipt->id) };
}

static ActLedgerEntry
describe (const Candidate *candidate)
{
  const ActPath *path = candidate->path;
  guint64 sum = 0;
  for (guint i = 0; i < path->n; i++)
    sum += hash_sample (candidate, i);
  return (ActLedgerEntry){ sight (candidate, 0), sight (candidate, path->n - 1),
                           ((guint32) sum & ~FLAGS) | (path->cut_end ? ACT_ENTRY_CUT : 0) };
}

/* Whether @entry is still listed, if it was entered as number @serial. */
static gboolean
is_recalled (const ActLedger *self, const ActLedgerEntry *entry, guint32 serial)
{
  guint64 lot = (guint32) mix (entry->whole | FLAGS, entry->first.when) | 1;
  return lot * (guint32) (self->entered - serial) < (guint64) self->recall << 32;
}

/* Searching */

static void
build_index (ActLedger *self)
{
  self->stream.index = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->entries->len; i++) {
    const ActLedgerEntry *entry = get_entry (self, i);
    if (self->entered - entry->serial <= self->stream.entered)
      break;
    guint32 hashes[] = { entry->first.what, entry->last.what, entry->whole & ~FLAGS };
    for (guint k = 0; k < G_N_ELEMENTS (hashes); k++)
      g_hash_table_insert (self->stream.index, GUINT_TO_POINTER (hashes[k]),
                           GUINT_TO_POINTER (i + 1));
  }
}

static ActLedgerEntry *
look_up (ActLedger *self, guint32 hash)
{
  if (!self->stream.index)
    build_index (self);
  guint place =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->stream.index, GUINT_TO_POINTER (hash)));
  return place > 0 ? get_entry (self, place - 1) : NULL;
}

static gboolean
is_same (ActSighted a, ActSighted b)
{
  return a.when == b.when && a.what == b.what;
}

static gboolean
has_same_span (const ActLedgerEntry *a, const ActLedgerEntry *b)
{
  return a->first.when == b->first.when && a->last.when == b->last.when;
}

static gboolean
is_copy (const ActLedgerEntry *a, const ActLedgerEntry *b)
{
  return has_same_span (a, b) && (a->whole | FLAGS) == (b->whole | FLAGS);
}

static gboolean
is_within (const ActLedger *self, const ActLedgerEntry *entry, gint64 time)
{
  const ActTimeline *timeline = find_timeline (self, entry->timeline);
  return timeline && time <= timeline->until;
}

/* Whether the @candidate was somewhere else when @entry began or ended. */
static gboolean
has_alibi (const Candidate *candidate, const ActLedgerEntry *entry)
{
  for (guint i = 0; i < candidate->path->n; i++) {
    ActSighted own = sight (candidate, i);
    if ((own.when == entry->first.when && own.what != entry->first.what)
        || (own.when == entry->last.when && own.what != entry->last.what))
      return TRUE;
  }
  return FALSE;
}

/* In whole pixels, two tracks can begin alike by chance, so a cut has to explain why they differ.
 * A @candidate that is cut sooner has no alibi to give, so it is a repeat only among others. */
static gboolean
is_cut_elsewhere (const ActLedger *self, const Candidate *candidate, const ActLedgerEntry *entry)
{
  if (candidate->path->cut_end && is_within (self, entry, candidate->receipt->time))
    return self->stream.matches > 0;
  return candidate->path->cut_end || entry->whole & ACT_ENTRY_CUT;
}

/* Whether the @candidate and @entry, which share an observation, are parts of one track. A lap
 * always shares some with the lap before. */
static gboolean
is_part (const ActLedger *self, const Candidate *candidate, const ActLedgerEntry *entry)
{
  const ActLedgerEntry *own = &candidate->entry;
  if (candidate->path->cut_start && !is_within (self, entry, candidate->receipt->time))
    return is_same (own->last, entry->last);
  if (self->stream.resumed || is_copy (own, entry))
    return TRUE;
  return !has_same_span (own, entry) && !has_alibi (candidate, entry)
         && (own->first.when != entry->first.when || is_cut_elsewhere (self, candidate, entry));
}

/* Returns: (nullable): the entry of the same track, or of one that begins or ends within it */
static ActLedgerEntry *
search (ActLedger *self, const Candidate *candidate)
{
  if ((gint64) get_time (candidate, 0) > self->stream.horizon)
    return NULL;
  ActLedgerEntry *entry = look_up (self, candidate->entry.whole & ~FLAGS);
  if (entry && is_copy (entry, &candidate->entry))
    return entry;

  for (guint i = candidate->path->n; i-- > 0;) {
    ActSighted sighted = sight (candidate, i);
    entry = look_up (self, sighted.what);
    if (entry && (is_same (sighted, entry->first) || is_same (sighted, entry->last))
        && is_part (self, candidate, entry))
      return entry;
  }
  return NULL;
}

/* Whether an unlisted @candidate is missing only because the ledger has been thinned. One that is
 * cut may have been cut elsewhere before, so its hash says nothing. */
static gboolean
is_presumed (const ActLedger *self, const Candidate *candidate)
{
  const ActLedgerEntry *found = &self->stream.found;
  if (self->stream.matches < (found->whole & ACT_ENTRY_PINNED ? PINNED_PATHS : 1)
      || !is_within (self, found, candidate->receipt->time))
    return FALSE;
  return candidate->path->cut_start || candidate->path->cut_end
         || !is_recalled (self, &candidate->entry, found->serial);
}

/* Entering */

static void
drop_unrecalled (ActLedger *self)
{
  guint kept = self->entries->len, pinned = 0;
  for (guint i = self->entries->len; i-- > 0;) {
    ActLedgerEntry entry = *get_entry (self, i);
    if (entry.whole & ACT_ENTRY_PINNED && ++pinned > MAX_PINNED)
      entry.whole &= ~ACT_ENTRY_PINNED;
    if (entry.whole & ACT_ENTRY_PINNED || is_recalled (self, &entry, entry.serial))
      *get_entry (self, --kept) = entry;
  }
  g_array_remove_range (self->entries, 0, kept);
}

static void
drop_empty_timelines (ActLedger *self)
{
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->entries->len; i++)
    g_hash_table_add (used, GUINT_TO_POINTER (get_entry (self, i)->timeline));
  for (guint i = self->timelines->len; i-- > 0;)
    if (!g_hash_table_contains (
            used, GUINT_TO_POINTER (g_array_index (self->timelines, ActTimeline, i).id)))
      g_array_remove_index (self->timelines, i);
}

static void
thin (ActLedger *self)
{
  drop_unrecalled (self);
  while (self->entries->len > THINNED_ENTRIES) {
    self->recall = self->recall * 15 / 16;
    drop_unrecalled (self);
  }
  self->recall = MAX (self->recall, 1);
  drop_empty_timelines (self);
  g_clear_pointer (&self->stream.index, g_hash_table_unref);
}

/* A stream that runs on past the end of the timeline that it repeated makes that longer. */
static ActTimeline *
choose_timeline (ActLedger *self, gint64 time)
{
  ActTimeline *timeline = NULL;
  if (self->stream.matches > 0 && !is_within (self, &self->stream.found, time))
    timeline = find_timeline (self, self->stream.found.timeline);
  if (!timeline && self->stream.writing)
    timeline = find_timeline (self, self->stream.timeline);
  if (timeline)
    return timeline;
  g_array_append_vals (self->timelines, &(ActTimeline){ self->entered, time }, 1);
  return &g_array_index (self->timelines, ActTimeline, self->timelines->len - 1);
}

static ActLedgerEntry *
enter (ActLedger *self, const Candidate *candidate)
{
  if (self->entries->len == ACT_LEDGER_MAX_ENTRIES)
    thin (self);
  ActTimeline *timeline = choose_timeline (self, candidate->receipt->time);
  timeline->until = MAX (timeline->until, candidate->receipt->time);
  self->stream.timeline = timeline->id;
  self->stream.writing = TRUE;
  self->stream.matches = 0;
  self->stream.entered += self->stream.entered < G_MAXUINT32;

  ActLedgerEntry entry = candidate->entry;
  entry.serial = self->entered++;
  entry.timeline = timeline->id;
  g_array_append_val (self->entries, entry);
  return get_entry (self, self->entries->len - 1);
}

static void
begin_stream (ActLedger *self, const ActReceipt *receipt)
{
  g_clear_pointer (&self->stream.index, g_hash_table_unref);
  self->stream = (typeof (self->stream)){
    .name = receipt->stream,
    .horizon = G_MININT64,
    .read_before = self->bookmark.reached,
  };
  for (guint i = 0; i < self->timelines->len; i++)
    self->stream.horizon =
        MAX (self->stream.horizon, g_array_index (self->timelines, ActTimeline, i).until);
}

/* Returns: whether the track of @receipt had ended by the time of the bookmark so far */
static gboolean
move_bookmark (ActLedger *self, const ActReceipt *receipt)
{
  ActBookmark old = self->bookmark, *new = &self->bookmark;
  self->stream.resumed =
      old.source && receipt->bookmark.source == old.source && old.resume < self->stream.read_before;
  if (!receipt->bookmark.source)
    return FALSE;
  *new = receipt->bookmark;
  if (new->source != old.source)
    return FALSE;
  new->settled = MAX (new->settled, old.settled);
  new->reached = MAX (new->reached, old.reached);
  return receipt->bookmark.reached < old.settled;
}

ActLedgerVerdict
act_ledger_admit (ActLedger *self, const ActPath *path, const ActSpace *space,
                  const ActReceipt *receipt)
{
  if (receipt->stream != self->stream.name)
    begin_stream (self, receipt);
  Candidate candidate = { path, space, receipt };
  candidate.entry = describe (&candidate);
  self->stream.paths++;

  gboolean replayed = move_bookmark (self, receipt) || receipt->replayed;
  ActLedgerEntry *entry = search (self, &candidate);
  gboolean known = entry || replayed || is_presumed (self, &candidate);
  if (entry) {
    self->stream.matches++;
    self->stream.found = *entry;
  } else if (!known) {
    entry = enter (self, &candidate);
  }
  if (entry && self->stream.paths <= PINNED_PATHS)
    entry->whole |= ACT_ENTRY_PINNED;
  if (!known)
    return ACT_LEDGER_NEW;
  return replayed || self->stream.resumed ? ACT_LEDGER_REPLAYED : ACT_LEDGER_REPEATED;
}

guint64
act_ledger_get_resume (const ActLedger *self, const char *source)
{
  return g_strcmp0 (self->bookmark.source, source) == 0 ? self->bookmark.resume : 0;
}
