#include "core/io/sorter.h"
#include "core/io/spool.h"

#define RUN_BYTES (4 << 20)
#define READ_BYTES 4096

/* Most of a sighting is zero. It is packed as a bit for each word, the other words, and the id. */
#define WORDS (offsetof (ActRawSighting, id) / sizeof (guint64))
#define MASK_BYTES ((WORDS + 7) / 8)
#define MAX_PACKED (sizeof (Key) + MASK_BYTES + sizeof (ActRawSighting))

/* It precedes each packed sighting in a run. */
typedef struct {
  gint64 time;
  int epoch;
  int rank; /* breaks ties */
} Key;

typedef struct {
  Key key;         /* of its first sighting */
  int rank;        /* of the run */
  guint64 at, end; /* what is still in the spool */
  guint used, filled;
  guint8 bytes[READ_BYTES];
} Run;

struct _ActSorter {
  int sign;           /* of ranks */
  GByteArray *packed; /* sightings that are in no run yet, each after its size */
  GArray *keys;       /* of those; the magnitude of a rank is an offset in `packed` */
  ActSpool *spool;
  GSequence *runs; /* Run, by their first sightings once merging */
  guint64 added, taken;
  ActRawSighting sighting;
};

ActSorter *
act_sorter_new (gboolean reversed)
{
  ActSorter *self = g_new0 (ActSorter, 1);
  self->sign = reversed ? -1 : 1;
  self->packed = g_byte_array_new ();
  self->keys = g_array_new (FALSE, FALSE, sizeof (Key));
  self->spool = act_spool_new ();
  self->runs = g_sequence_new (g_free);
  return self;
}

void
act_sorter_free (ActSorter *self)
{
  g_byte_array_unref (self->packed);
  g_array_unref (self->keys);
  act_spool_free (self->spool);
  g_sequence_free (self->runs);
  g_free (self);
}

double
act_sorter_get_progress (const ActSorter *self)
{
  return (double) self->taken / (double) MAX (self->added, 1);
}

/* Returns: how many bytes were written to @out */
static guint16
pack (const ActRawSighting *sighting, guint8 *out)
{
  guint8 *at = out + MASK_BYTES;

  memset (out, 0, MASK_BYTES);
  for (gsize i = 0; i < WORDS; i++) {
    guint64 word;
    memcpy (&word, (const char *) sighting + i * sizeof word, sizeof word);
    if (word == 0)
      continue;
    out[i / 8] |= 1 << i % 8;
    memcpy (at, &word, sizeof word);
    at += sizeof word;
  }
  memcpy (at, sighting->id, sighting->id_length + 1);
  return at + sighting->id_length + 1 - out;
}

/* Returns: how many bytes were read from @in */
static guint
unpack (ActRawSighting *sighting, const guint8 *in)
{
  const guint8 *at = in + MASK_BYTES;

  memset (sighting, 0, offsetof (ActRawSighting, id));
  for (gsize i = 0; i < MASK_BYTES; i++)
    for (guint bits = in[i]; bits; bits &= bits - 1, at += sizeof (guint64))
      memcpy ((guint64 *) sighting + 8 * i + __builtin_ctz (bits), at, sizeof (guint64));
  memcpy (sighting->id, at, sighting->id_length + 1);
  sighting->observation.id = sighting->id_length > 0 ? sighting->id : NULL;
  return at + sighting->id_length + 1 - in;
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  const Key *x = a, *y = b;

  if (x->epoch != y->epoch)
    return ACT_COMPARE (x->epoch, y->epoch);
  return x->time != y->time ? ACT_COMPARE (x->time, y->time) : ACT_COMPARE (x->rank, y->rank);
}

static int
compare_runs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return compare_keys (&((const Run *) a)->key, &((const Run *) b)->key);
}

static gboolean
write_run (ActSorter *self, GError **error)
{
  Run *run = g_new0 (Run, 1);

  run->rank = self->sign * g_sequence_get_length (self->runs);
  run->at = act_spool_get_size (self->spool);
  g_sequence_append (self->runs, run);
  g_array_sort (self->keys, compare_keys);
  for (guint i = 0; i < self->keys->len; i++) {
    const Key *key = &g_array_index (self->keys, Key, i);
    const guint8 *packed = self->packed->data + ABS (key->rank);
    guint8 entry[MAX_PACKED];
    guint16 size;
    memcpy (&size, packed, sizeof size);
    memcpy (entry, key, sizeof *key);
    memcpy (entry + sizeof *key, packed + sizeof size, size);
    if (!act_spool_append (self->spool, entry, sizeof *key + size, error))
      return FALSE;
  }
  run->end = act_spool_get_size (self->spool);
  g_array_set_size (self->keys, 0);
  g_byte_array_set_size (self->packed, 0);
  return TRUE;
}

gboolean
act_sorter_add (ActSorter *self, const ActRawSighting *sighting, int epoch, GError **error)
{
  Key key = { sighting->observation.time, epoch, self->sign * (int) self->packed->len };
  guint8 packed[MAX_PACKED];
  guint16 size = pack (sighting, packed + sizeof size);

  memcpy (packed, &size, sizeof size);
  g_byte_array_append (self->packed, packed, sizeof size + size);
  g_array_append_val (self->keys, key);
  self->added++;
  return self->packed->len + MAX_PACKED < RUN_BYTES || write_run (self, error);
}

/* Has the next sighting of @run, which must have one, whole in its bytes, and takes its key. */
static gboolean
load (ActSorter *self, Run *run, GError **error)
{
  guint left = run->filled - run->used;

  if (left < MAX_PACKED && run->at < run->end) {
    guint n = MIN (READ_BYTES - left, run->end - run->at);
    memmove (run->bytes, run->bytes + run->used, left);
    if (!act_spool_read (self->spool, run->at, run->bytes + left, n, error))
      return FALSE;
    run->at += n;
    run->used = 0;
    run->filled = left + n;
  }
  memcpy (&run->key, run->bytes + run->used, sizeof (Key));
  run->used += sizeof (Key);
  run->key.rank = run->rank;
  return TRUE;
}

static gboolean
begin_merging (ActSorter *self, GError **error)
{
  if (self->keys->len > 0 && !write_run (self, error))
    return FALSE;
  for (GSequenceIter *i = g_sequence_get_begin_iter (self->runs); !g_sequence_iter_is_end (i);
       i = g_sequence_iter_next (i))
    if (!load (self, g_sequence_get (i), error))
      return FALSE;
  g_sequence_sort (self->runs, compare_runs, NULL);
  return TRUE;
}

const ActRawSighting *
act_sorter_next (ActSorter *self, int *epoch, GError **error)
{
  if (self->taken == self->added || (self->taken == 0 && !begin_merging (self, error)))
    return NULL;

  GSequenceIter *first = g_sequence_get_begin_iter (self->runs);
  GSequenceIter *second = g_sequence_iter_next (first);
  Run *run = g_sequence_get (first);
  *epoch = run->key.epoch;
  run->used += unpack (&self->sighting, run->bytes + run->used);
  self->taken++;
  if (run->used == run->filled && run->at == run->end)
    g_sequence_remove (first);
  else if (!load (self, run, error))
    return NULL;
  else if (!g_sequence_iter_is_end (second)
           && compare_runs (run, g_sequence_get (second), NULL) > 0)
    g_sequence_sort_changed (first, compare_runs, NULL);
  return &self->sighting;
}
