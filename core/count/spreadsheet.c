#include "core/count/spreadsheet.h"
#include "core/count/calendar.h"
#include "core/io/table.h"

#define HEADER "from,to,entry,exit,movement,class,count,complete,reason,timezone\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* In the forms that spreadsheets take for a date and for a duration. */
static void
append_time (GString *text, const ActFrame *frame, gint64 time, gint32 offset)
{
  gint64 seconds = act_divide_down (time + frame->utc_offset, ACT_SECOND) + offset;
  if (frame->utc) {
    g_autoptr (GDateTime) local = g_date_time_new_from_unix_utc (seconds);
    g_autofree char *date = g_date_time_format (local, "%F %T,");
    g_string_append (text, date);
  } else {
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT ":%02d:%02d,", seconds < 0 ? "-" : "",
                            ABS (seconds) / 3600, (int) (ABS (seconds) / 60 % 60),
                            (int) (ABS (seconds) % 60));
  }
}

static void
append_name (GString *text, const char *name, guint id)
{
  g_autofree char *valid = name ? g_utf8_make_valid (name, -1) : NULL;
  if (valid)
    act_table_append_cell (text, valid, TRUE);
  else if (id != ACT_NO_ID)
    g_string_append_printf (text, "%u", id);
  g_string_append_c (text, ',');
}

/* The zone tells apart the hour that is repeated in autumn. */
static char *
describe_bin (const ActFrame *frame, const ActCount *count)
{
  int minutes = ABS (count->offsets[0]) / 60;
  g_autofree char *zone = g_strdup_printf ("UTC%c%02d:%02d", count->offsets[0] < 0 ? '-' : '+',
                                           minutes / 60, minutes % 60);
  return g_strdup_printf ("%s,%s,%s", count->partial == ACT_PARTIAL_NONE ? "true" : "false",
                          act_partial_get_name (count->partial), frame->utc ? zone : "");
}

void
act_spreadsheet_add (GString *text, const ActFrame *frame)
{
  const ActEvent *events = (const ActEvent *) frame->events->data;
  g_autofree char *tail = describe_bin (frame, events->count);
  g_autoptr (GString) times = g_string_new (NULL);
  append_time (times, frame, events->time, events->count->offsets[0]);
  append_time (times, frame, events->count->to, events->count->offsets[1]);

  for (guint i = 0; i < frame->events->len; i++) {
    const ActCount *count = events[i].count;
    g_string_append (text, times->str);
    append_name (text, count->entry_name, count->entry);
    append_name (text, count->exit_name, count->exit);
    append_name (text, count->name, ACT_NO_ID);
    append_name (text, events[i].class_name, ACT_NO_ID);
    g_string_append_printf (text, "%" G_GUINT64_FORMAT ",%s\n", count->n, tail);
  }
}

/* Excel takes a file for UTF-8 only if it has the mark, which scripts trip over. The first bin has
 * all the names that are known, so it tells whether the mark is needed. */
void
act_spreadsheet_prepend_header (GString *text)
{
  g_string_prepend (text, g_str_is_ascii (text->str) ? HEADER : BYTE_ORDER_MARK HEADER);
}
