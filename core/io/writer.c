#include "core/io/writer.h"
#include "core/base/error.h"
#include "core/io/dialects.h"
#include "core/io/encoder.h"
#include "core/io/snapshots.h"
#include "core/io/table.h"
#include <math.h>
#include <string.h>

struct _ActWriter {
  ActWriterFunc func;
  gpointer data;
  double tolerance;
  gint64 period, hold, tick_interval;

  ActChanges *changes; /* each of these four is %NULL unless in use */
  ActSnapshots *snapshots;
  ActTable *table;
  ActDialect *dialect;

  gboolean begun;
  gint64 last_written; /* data time */
  GString *json, *text;
  ActMembers *members;
};

static gboolean
check_settings (const ActWriterSettings *settings, GError **error)
{
  const char *problem = NULL;
  if (settings->period > 0 && settings->period < ACT_RESOLUTION)
    problem = "period must be 0, or at least a microsecond";
  else if (settings->signature && settings->format != ACT_FORMAT_MONPOLY)
    problem = "only format=monpoly has a signature";
  if (problem)
    g_set_error_literal (error, ACT_ERROR, ACT_ERROR_SETTING, problem);
  return !problem;
}

ActWriter *
act_writer_new (const ActWriterSettings *settings, ActWriterFunc func, gpointer data,
                GError **error)
{
  ActTable *table = NULL;
  ActDialect *dialect = NULL;
  if (!check_settings (settings, error))
    return NULL;
  if (settings->format == ACT_FORMAT_CSV)
    table = act_table_new (settings->types, settings->period > 0, error);
  else if (settings->format != ACT_FORMAT_JSONL)
    dialect = act_dialect_new (settings, error);
  if (settings->format != ACT_FORMAT_JSONL && !table && !dialect)
    return NULL;

  ActWriter *self = g_new (ActWriter, 1);
  *self = (ActWriter){ func, data, settings->tolerance, .table = table, .dialect = dialect };
  self->period = llrint (settings->period * ACT_SECOND);
  self->hold = settings->hold > 0 ? llrint (settings->hold * ACT_SECOND) : self->period;
  self->tick_interval = llrint (settings->tick_interval * ACT_SECOND);
  self->changes = settings->policy == ACT_POLICY_CHANGES ? act_changes_new (self->tolerance) : NULL;
  self->snapshots = self->period > 0 ? act_snapshots_new (self->period, self->hold) : NULL;
  self->members = act_members_new ();
  self->json = g_string_new (NULL);
  self->text = g_string_new (NULL);
  return self;
}

void
act_writer_free (ActWriter *self)
{
  g_clear_pointer (&self->changes, act_changes_free);
  g_clear_pointer (&self->snapshots, act_snapshots_free);
  g_clear_pointer (&self->table, act_table_free);
  g_clear_pointer (&self->dialect, act_dialect_free);
  act_members_free (self->members);
  g_string_free (self->json, TRUE);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
act_writer_forget (ActWriter *self)
{
  if (self->changes) {
    act_changes_free (self->changes);
    self->changes = act_changes_new (self->tolerance);
  }
  if (self->snapshots) {
    act_snapshots_free (self->snapshots);
    self->snapshots = act_snapshots_new (self->period, self->hold);
  }
}

/* Spells the events in `json` in another format. */
static void
translate (ActWriter *self, const ActFrame *frame, gboolean whole)
{
  g_string_truncate (self->text, 0);
  if (self->table)
    act_table_begin (self->table, frame, self->text);
  else
    act_dialect_begin (self->dialect, frame, self->text);

  for (const char *line = self->json->str, *end; (end = strchr (line, '\n')); line = end + 1) {
    const ActEventMember *event = act_members_read (self->members, line, end - line);
    if (self->table)
      act_table_add (self->table, event, self->text);
    else
      act_dialect_add (self->dialect, event, frame, self->text);
  }
  if (self->dialect && whole)
    act_dialect_end_instant (self->dialect, self->text);
}

static gboolean
write_frame (ActWriter *self, const ActFrame *frame, const ActEncoding *how, gboolean whole)
{
  guint n = act_encode (frame, how, g_string_truncate (self->json, 0));
  if (n > 0)
    self->last_written = frame->time;
  if (self->table || self->dialect)
    translate (self, frame, whole);
  const GString *text = self->table || self->dialect ? self->text : self->json;
  return (n == 0 && text->len == 0) || self->func (text, self->json->str, n, self->data);
}

static void
write_snapshots (ActWriter *self, ActEventType types, gint64 until, gint64 now)
{
  for (gboolean welcome = TRUE; welcome;) {
    g_autoptr (ActFrame) frame = act_snapshots_pop (self->snapshots, until);
    if (!frame)
      return;
    ActEncoding how = { types, self->changes, .snapshot = TRUE, .delay = now - frame->time };
    welcome = write_frame (self, frame, &how, TRUE);
  }
}

/* What happens once goes out as it comes, between the snapshots. */
static void
take_periodically (ActWriter *self, const ActFrame *frame, gboolean whole, ActEventType types)
{
  ActFrame events = *frame;
  events.n_states = 0;
  events.certainties = NULL;

  act_snapshots_expect (self->snapshots, frame);
  write_snapshots (self, types, frame->time - 1, frame->time);
  act_snapshots_take (self->snapshots, frame);
  write_frame (self, &events, &(ActEncoding){ types, self->changes }, FALSE);
  if (whole)
    write_snapshots (self, types, frame->time, frame->time);
}

gboolean
act_writer_take (ActWriter *self, const ActFrame *frame, gboolean whole, ActEventType types,
                 GError **error)
{
  if (!self->begun || frame->time < self->last_written)
    self->last_written = frame->time;
  self->begun = TRUE;
  if (self->table)
    types &= act_table_get_types (self->table);
  if (self->dialect && types & ACT_EVENT_CONSTRAINT
      && !act_dialect_declare (self->dialect, frame, error))
    return FALSE;

  gboolean tick = whole && frame->time - self->last_written >= self->tick_interval;
  if (self->snapshots)
    take_periodically (self, frame, whole, types);
  else
    write_frame (self, frame, &(ActEncoding){ types, self->changes, .tick = tick }, whole);

  for (guint i = 0; self->changes && frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type == ACT_EVENT_TRACK_END)
      act_changes_drop (self->changes, event->track->number);
  }
  return TRUE;
}

void
act_writer_drain (ActWriter *self)
{
  if (!self->dialect)
    return;
  act_dialect_end_instant (self->dialect, g_string_truncate (self->text, 0));
  self->func (self->text, "", 0, self->data);
}
