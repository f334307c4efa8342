#include "core/io/timing.h"
#include "core/base/error.h"
#include "core/io/date.h"
#include "core/track/state.h"
#include <math.h>
#include <string.h>

#define SECONDS 9 /* the exponent of that unit */
#define MILLISECOND (ACT_SECOND / 1000)
#define MILLISECONDS_A_DAY 86400e3

/* Spreadsheets count days from the end of 1899. These are the starts of 1970, 1990 and 2100. */
#define SERIAL_1970 25569
#define SERIAL_FIRST 32874
#define SERIAL_LAST 73051

/* Few trackers report this often. If the seconds are days, it is six minutes. */
#define SERIAL_STEP (4 * MILLISECOND)

/* The seconds from 1970 to 2001 and to 2096. */
#define EPOCH_FIRST 1e9
#define EPOCH_LAST 4e9

/* As in 20240315100000. No count from 1970 to about now has so many. */
#define COMPACT_DIGITS 14

/* A date beside a number that differs from it by less has only been rounded. */
#define ROUNDING (60 * ACT_SECOND)

/* A number too large for seconds tells its own unit, if it then counts from 1970 to about now. */
static int
guess_exponent (double value)
{
  for (int exponent = SECONDS; exponent >= 0; exponent -= 3, value /= 1000)
    if (value >= EPOCH_FIRST && value < EPOCH_LAST)
      return exponent;
  return SECONDS;
}

static void
settle_number (ActTiming *self, const ActColumns *columns, const char *text, ActNotation *notation)
{
  double value = 0;

  act_cell_read_number (text, notation, &value);
  gboolean like_serial = !columns->time_unit && value >= SERIAL_FIRST && value < SERIAL_LAST;
  self->serial = columns->time_unit == ACT_UNIT_DAYS || (like_serial && columns->time_is_date);
  self->doubtful = like_serial && !self->serial;
  self->exponent = columns->time_unit ? SECONDS - 3 * (int) (columns->time_unit - ACT_UNIT_SECONDS)
                                      : guess_exponent (value);
}

/* Of the date that was last read from @entry. */
static ActDating
get_dating (const ActEntry *entry)
{
  return entry->notation.zoned || entry->columns.in_utc ? ACT_DATED_UTC : ACT_DATED_LOCAL;
}

static void
settle_date (ActTiming *self, ActEntry *trial)
{
  const char *text = act_entry_get (trial, ACT_ROLE_TIME);
  gint64 time;

  if (act_date_is_time_of_day (text) && !act_entry_has (trial, ACT_ROLE_DATE))
    return;
  act_date_read (NULL, text, &trial->notation, &time);
  self->utc = get_dating (trial);
}

/* A date beside a number tells when the number was zero. */
static void
settle_origin (ActTiming *self, ActEntry *trial)
{
  const char *text = act_entry_get (trial, ACT_ROLE_DATE);
  gint64 time = 0, date = 0;

  if (act_date_is_time_of_day (text) || act_date_read (NULL, text, &trial->notation, &date)
      || !act_timing_read (self, trial, &time, NULL)
      || ABS (date / 2 - time / 2) >= ACT_MAX_TIME / 2)
    return;
  self->utc_offset = ABS (date - time) < ROUNDING ? 0 : date - time;
  self->utc = self->utc_offset == 0 && !self->serial ? ACT_DATED_UTC : get_dating (trial);
}

void
act_timing_settle (ActTiming *self, const ActEntry *entry)
{
  ActEntry trial = *entry;
  const char *text = act_entry_get (entry, ACT_ROLE_TIME);
  gboolean compact = !entry->columns.time_unit && g_str_has_prefix (text, "20")
                     && strspn (text, "0123456789") == COMPACT_DIGITS;

  *self = (ActTiming){ .fps = self->fps, .dated = compact || act_date_is_meant (text) };
  if (self->dated) {
    settle_date (self, &trial);
    return;
  }
  settle_number (self, &entry->columns, text, &trial.notation);
  self->utc = self->serial ? get_dating (&trial) : ACT_UNDATED;
  settle_origin (self, &trial);
}

/* Reads a number of units since @origin, of which @rate pass in a second, to a whole @grain of
 * nanoseconds. */
static const char *
read_count (const char *text, ActNotation *notation, double origin, double rate, gint64 grain,
            gint64 *time)
{
  double count;
  const char *problem = act_cell_read_number (text, notation, &count);
  if (problem)
    return problem;
  double nanoseconds = (count - origin) / rate * ACT_SECOND;
  if (!(fabs (nanoseconds) < (double) ACT_MAX_TIME))
    return "is over 145 years";
  *time = llrint (nanoseconds / (double) grain) * grain;
  return NULL;
}

static gboolean
read_frame (const ActTiming *self, ActEntry *entry, gint64 *time, GError **error)
{
  if (self->fps > 0)
    return act_entry_check (
        entry, ACT_ROLE_FRAME,
        read_count (act_entry_get (entry, ACT_ROLE_FRAME), &entry->notation, 0, self->fps, 1, time),
        error);
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "the time is given in frames; set the property fps, as in \"actparse fps=25\"%s",
               entry->row->guessed
                   ? ". The file has no header, and is taken to begin with frame and id; if it "
                     "does not, give the columns by number, as in columns=\"t=1,id=2,x=3,y=4\""
                   : "");
  return FALSE;
}

gboolean
act_timing_read (const ActTiming *self, ActEntry *entry, gint64 *time, GError **error)
{
  const char *text = act_entry_get (entry, ACT_ROLE_TIME), *problem;

  if (!act_columns_has (&entry->columns, ACT_ROLE_TIME))
    return read_frame (self, entry, time, error);
  if (self->dated)
    problem = act_date_read (self->utc ? act_entry_get (entry, ACT_ROLE_DATE) : NULL, text,
                             &entry->notation, time);
  else if (self->serial)
    problem = read_count (text, &entry->notation, SERIAL_1970, 1000 / MILLISECONDS_A_DAY,
                          MILLISECOND, time);
  else
    problem = act_cell_read_duration (text, &entry->notation, self->exponent, time);
  return !problem || act_entry_check (entry, ACT_ROLE_TIME, problem, error);
}

gboolean
act_timing_check (ActTiming *self, const char *id, gint64 time, GError **error)
{
  if (!self->doubtful)
    return TRUE;

  guint hash = 2 * g_str_hash (id) + 1;
  typeof (&self->seen[0]) seen = &self->seen[hash / 2 % ACT_TIMING_SLOTS];
  if (!seen->hash)
    *seen = (typeof (*seen)){ hash, time };
  if (seen->hash != hash || seen->time == time)
    return TRUE;
  self->doubtful = FALSE;
  if (ABS (time - seen->time) > SERIAL_STEP)
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "the times look like a spreadsheet's serial dates; set columns=\"t_days=NAME\" if "
               "they are, or columns=\"t_s=NAME\" if they are seconds");
  return FALSE;
}
