#include "core/count/counter.h"
#include "core/base/error.h"
#include "core/count/sheet.h"
#include "core/track/course.h"
#include <math.h>

/* Ended tracks wait for a better model, as paths of about a kilobyte. */
#define MAX_HELD 50000
#define HELD_SAMPLES 32

/* The bins of a file wait too, so that they all have the same rows and ids. */
#define MAX_BINS 10000
#define MAX_TALLIES 500000

/* A bin that is due waits for its tracks for this many times the time that the longest route takes,
 * and at least as many seconds as a bad queue does. */
#define PATIENCE_ROUTES 4
#define LEAST_PATIENCE 600.0

/* More classes than any detector has are a column of something else. */
#define MAX_CLASSES 256

/* A track on its way to a row. */
typedef struct {
  guint64 number;
  ActBin *bin; /* %NULL once its bin has stopped waiting for it */
  const char *class_name;
  ActPath *first, *last; /* as act_umpire_decide() takes them */
} Passage;

struct _ActCounter {
  GTimeZone *zone;
  ActBins bins;
  ActGazetteer *gazetteer;
  GHashTable *classes; /* the set of those counted */
  GHashTable *open;    /* Passage, by `number` */
  GPtrArray *held;     /* Passage */
  guint64 tallies;     /* in all bins */
  ActCounterStats stats;

  ActModel *model; /* these three are the newest frame's */
  ActSpace *space;
  guint64 number;
  double patience; /* seconds */

  ActSheet *sheet; /* of the `ready` bins at the head of the queue */
  guint ready;
};

static void
passage_free (gpointer data)
{
  Passage *self = data;
  g_clear_pointer (&self->first, act_path_unref);
  g_clear_pointer (&self->last, act_path_unref);
  g_free (self);
}

ActCounter *
act_counter_new (double interval, const char *timezone, GError **error)
{
  if (interval < 1 || interval != floor (interval)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the interval must be a whole number of seconds, such as 900");
    return NULL;
  }
  GTimeZone *zone = act_calendar_find_zone (timezone ? timezone : "UTC", error);
  if (!zone)
    return NULL;

  ActCounter *self = g_new0 (ActCounter, 1);
  self->zone = zone;
  act_bins_init (&self->bins, &(ActCalendar){ (gint64) interval, zone });
  self->gazetteer = act_gazetteer_new ();
  self->classes = g_hash_table_new (NULL, NULL);
  self->open = g_hash_table_new_full (g_int64_hash, g_int64_equal, passage_free, NULL);
  self->held = g_ptr_array_new_with_free_func (passage_free);
  return self;
}

void
act_counter_free (ActCounter *self)
{
  g_clear_pointer (&self->sheet, act_sheet_free);
  g_clear_pointer (&self->space, act_space_unref);
  g_clear_object (&self->model);
  g_ptr_array_unref (self->held);
  g_hash_table_unref (self->open);
  g_hash_table_unref (self->classes);
  act_gazetteer_free (self->gazetteer);
  act_bins_clear (&self->bins);
  g_time_zone_unref (self->zone);
  g_free (self);
}

/* Giving tracks their rows */

static const char *
admit_class (ActCounter *self, const char *name)
{
  if (g_hash_table_size (self->classes) >= MAX_CLASSES
      && !g_hash_table_contains (self->classes, name))
    name = g_intern_static_string ("other");
  g_hash_table_add (self->classes, (gpointer) name);
  return name;
}

static void
assign_held (ActCounter *self)
{
  if (self->held->len == 0)
    return;
  g_auto (ActUmpire) umpire = act_umpire_make (self->model, self->gazetteer);
  const char *unassigned = act_movement_unassigned ().name;
  const char *stationary = act_movement_stationary ().name;
  for (guint i = 0; i < self->held->len; i++) {
    const Passage *passage = self->held->pdata[i];
    ActMovement movement = act_umpire_decide (&umpire, passage->first, passage->last);
    act_gazetteer_keep (self->gazetteer, movement.entry);
    act_gazetteer_keep (self->gazetteer, movement.exit);
    self->tallies +=
        act_tallies_add (passage->bin->tallies, movement, admit_class (self, passage->class_name));
    self->stats.unassigned += movement.name == unassigned;
    self->stats.stationary += movement.name == stationary;
  }
  self->stats.counted += self->held->len;
  g_ptr_array_set_size (self->held, 0);
}

/* Following tracks */

/* Counts an open track as it stands. Nothing that it does later counts. */
static void
hold (ActCounter *self, Passage *passage)
{
  if (!passage->bin)
    return;
  passage->bin->open--;
  g_ptr_array_add (self->held, g_memdup2 (passage, sizeof *passage));
  *passage = (Passage){ passage->number };
  if (self->held->len >= MAX_HELD)
    assign_held (self);
}

/* A track that a seek has brought back is in an earlier bin, so this one lacks it. */
static void
pass_over (const Passage *passage)
{
  if (!passage->bin)
    return;
  passage->bin->open--;
  passage->bin->partial = ACT_PARTIAL_CLOCK_RESET;
}

static Passage *
find_passage (ActCounter *self, const ActTrack *track)
{
  Passage *passage = g_hash_table_lookup (self->open, &track->number);
  if (passage)
    return passage;
  passage = g_new (Passage, 1);
  *passage = (Passage){ track->number, act_bins_enter (&self->bins, track->start) };
  passage->bin->open++;
  g_hash_table_add (self->open, passage);
  return passage;
}

static ActPath *
copy_path (const ActCounter *self, const ActEvent *event)
{
  g_autoptr (ActPath) path = act_event_to_path (event, self->space);
  return act_path_compact (path, HELD_SAMPLES);
}

static void
follow (ActCounter *self, const ActEvent *event)
{
  Passage *passage = find_passage (self, event->track);
  passage->class_name = event->class_name;
  if (event->type == ACT_EVENT_PIECE && !passage->first)
    passage->first = copy_path (self, event);
  if (event->type != ACT_EVENT_TRACK_END)
    return;
  passage->last = copy_path (self, event);
  if (event->replayed)
    pass_over (passage);
  else
    hold (self, passage);
  g_hash_table_remove (self->open, passage);
}

static void
take_event (ActCounter *self, const ActEvent *event)
{
  if (event->type & (ACT_EVENT_TRACK_START | ACT_EVENT_PIECE | ACT_EVENT_TRACK_END))
    follow (self, event);
  /* Later models will know the scene as it looks from now on. */
  else if (event->type == ACT_EVENT_SOURCE && event->source.change == ACT_SOURCE_MOVED)
    assign_held (self);
}

static void
adopt_model (ActCounter *self, const ActFrame *frame)
{
  if (self->space && !act_space_equal (self->space, frame->space))
    assign_held (self);
  g_clear_pointer (&self->space, act_space_unref);
  self->space = act_space_ref (frame->space);
  g_set_object (&self->model, ACT_MODEL (frame->model));

  const ActMap *map = act_model_get_map (self->model);
  act_gazetteer_update (self->gazetteer, map);
  self->patience = LEAST_PATIENCE;
  for (guint i = 0; i < map->n_routes; i++) {
    const ActMapLine *line = &map->routes[i].line;
    if (line->n > 0)
      self->patience = MAX (self->patience, PATIENCE_ROUTES * line->points[line->n - 1].time);
  }
}

/* Closing bins */

static void
stop_waiting (ActCounter *self, const ActBin *bin)
{
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, self->open);
  for (gpointer passage; bin->open > 0 && g_hash_table_iter_next (&iter, &passage, NULL);)
    if (((Passage *) passage)->bin == bin)
      hold (self, passage);
}

static gboolean
is_closed (const ActCounter *self, const ActBin *bin)
{
  if (bin == self->bins.current)
    return FALSE;
  if (bin->open == 0 || !self->bins.current)
    return TRUE;
  gint64 end = act_bin_get_time (bin, bin->to);
  return self->bins.time < end || act_seconds_between (end, self->bins.time) > self->patience;
}

static void
close_bins (ActCounter *self)
{
  GList *end = self->bins.queue.head;
  for (; end && is_closed (self, end->data); end = end->next) {
    stop_waiting (self, end->data);
    self->ready++;
  }
  if (self->ready == 0)
    return;
  assign_held (self);
  self->sheet = act_sheet_new (act_model_get_map (self->model), self->gazetteer, self->classes);
  for (const GList *link = self->bins.queue.head; link != end; link = link->next)
    act_sheet_include (self->sheet, link->data);
}

gboolean
act_counter_take (ActCounter *self, const ActFrame *frame, ActTakeFlags flags, GError **error)
{
  if (!frame->model) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "there is no model: put actlearn, or actclassify model=FILE, upstream");
    return FALSE;
  }
  if (frame->model != (GObject *) self->model || frame->space != self->space)
    adopt_model (self, frame);
  self->number = frame->number;
  act_bins_advance (&self->bins, frame, (flags & ACT_TAKE_SILENT) != 0);
  for (guint i = 0; frame->events && i < frame->events->len; i++)
    take_event (self, &g_array_index (frame->events, ActEvent, i));
  if (flags & ACT_TAKE_LIVE || self->bins.queue.length > MAX_BINS || self->tallies > MAX_TALLIES)
    close_bins (self);
  return TRUE;
}

void
act_counter_finish (ActCounter *self)
{
  act_bins_finish (&self->bins);
  close_bins (self);
  g_hash_table_remove_all (self->open);
}

ActFrame *
act_counter_pop (ActCounter *self)
{
  if (self->ready == 0)
    return NULL;
  g_autoptr (ActBin) bin = g_queue_pop_head (&self->bins.queue);
  ActFrame *frame = act_frame_new (self->space, self->number, self->bins.time);
  frame->utc = bin->utc;
  frame->utc_offset = bin->utc_offset;
  frame->model = g_object_ref (G_OBJECT (self->model));
  act_sheet_write (self->sheet, bin, frame);

  self->tallies -= g_hash_table_size (bin->tallies);
  self->stats.bins++;
  self->stats.incomplete += bin->partial != ACT_PARTIAL_NONE;
  if (--self->ready == 0)
    g_clear_pointer (&self->sheet, act_sheet_free);
  return frame;
}

ActCounterStats
act_counter_get_stats (const ActCounter *self)
{
  ActCounterStats stats = self->stats;
  stats.open = g_hash_table_size (self->open);
  stats.held = self->held->len;
  return stats;
}
