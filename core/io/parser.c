/* bytes -> reader -> observer -> [sorter] -> window -> intake -> frames
 *
 * An input that can be rewound is first surveyed, which decides whether it needs the sorter. */
#include "core/io/parser.h"
#include "core/base/error.h"
#include "core/io/observer.h"
#include "core/io/reader.h"
#include "core/io/scout.h"
#include "core/io/sorter.h"
#include "core/io/window.h"

/* Rough shares of a whole job's time, for showing progress. */
#define SURVEY_SHARE 0.05
#define GATHER_SHARE 0.15

/* Fewer rows may be odd by chance. */
#define TELLING_ROWS 100

typedef enum {
  SURVEYING,
  SURVEYED, /* until it is rewound */
  STREAMING,
  GATHERING,
  REPLAYING,
  CLOSED,
} Stage;

struct _ActParser {
  ActInputFormat format;
  gboolean lenient;
  Stage stage;
  gboolean thorough; /* a glance will not do for the survey */
  const char *all;   /* the whole input, or %NULL */
  gsize size;

  ActReader *reader;
  ActObserver *observer;
  ActScout *scout;   /* or %NULL */
  ActSorter *sorter; /* or %NULL */
  ActWindow *window;
  ActIntake *intake;
  guint64 rows; /* in this reading */
  int epoch;

  GError *error; /* what closed it, or else the last that was skipped */
  GError *advice;
  gboolean failed;
  ActParserStats stats;
};

/* Takes @error. */
static void
stop_with (ActParser *self, GError *error)
{
  if (self->failed) {
    g_error_free (error);
    return;
  }
  g_clear_error (&self->error);
  self->error = error;
  self->failed = TRUE;
  self->stage = CLOSED;
  act_intake_close (self->intake, ACT_END_INTERRUPTED);
}

/* Messages quote the input, which may be any bytes. */
static GError *
locate (guint64 line, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);
  return g_error_new (error->domain, error->code, "line %" G_GUINT64_FORMAT "%s %s", line,
                      g_str_has_prefix (message, "column ") ? "," : ":", message);
}

static void
reject (ActParser *self, guint64 line, const GError *error, gboolean fatal)
{
  if (fatal) {
    stop_with (self, locate (line, error));
  } else if (!self->failed) {
    g_clear_error (&self->error);
    self->error = locate (line, error);
  }
}

static void
reject_refused (gpointer data, guint64 line, const GError *error)
{
  ActParser *self = data;
  self->stats.malformed++;
  reject (self, line, error, !self->lenient);
}

static void
reject_late (gpointer data, guint64 line, const GError *error)
{
  ActParser *self = data;
  g_autoptr (GError) advised =
      g_error_new (error->domain, error->code, "%s, or set %s", error->message,
                   self->lenient ? "reorder to the seconds that rows may be late"
                                 : "order=any to have a pipe's rows sorted at its end");
  self->stats.late++;
  if (!self->lenient)
    act_window_drain (self->window);
  reject (self, line, advised, !self->lenient);
}

ActParser *
act_parser_new (const ActParserSettings *settings, GError **error)
{
  ActObserver *observer = act_observer_new (settings, error);
  if (!observer)
    return NULL;

  ActParser *self = g_new0 (ActParser, 1);
  self->format = settings->format;
  self->stage = STREAMING;
  self->observer = observer;
  self->reader = act_reader_new (self->format, act_observer_get_map (observer));
  self->intake =
      act_intake_new (act_observer_get_basis (observer), settings->timeout, reject_refused, self);
  self->window = act_window_new (self->intake, reject_late, self);
  return self;
}

void
act_parser_free (ActParser *self)
{
  act_window_free (self->window);
  act_intake_free (self->intake);
  g_clear_pointer (&self->sorter, act_sorter_free);
  g_clear_pointer (&self->scout, act_scout_free);
  act_reader_free (self->reader);
  act_observer_free (self->observer);
  g_clear_error (&self->error);
  g_clear_error (&self->advice);
  g_free (self);
}

void
act_parser_set_lenient (ActParser *self, gboolean lenient)
{
  self->lenient = lenient;
}

void
act_parser_set_window (ActParser *self, double seconds, gboolean as_needed)
{
  act_window_set_width (self->window, seconds, as_needed);
}

void
act_parser_allow_rewind (ActParser *self)
{
  g_clear_pointer (&self->scout, act_scout_free);
  self->scout = act_scout_new ();
  self->stage = SURVEYING;
  act_reader_hasten (self->reader);
}

gboolean
act_parser_rewind (ActParser *self)
{
  if (self->stage != SURVEYED)
    return FALSE;

  gboolean again = act_observer_erred (self->observer) || act_reader_is_in_doubt (self->reader);
  ActFindings findings = act_scout_conclude (self->scout);
  act_reader_free (self->reader);
  self->reader = act_reader_new (self->format, act_observer_get_map (self->observer));
  self->rows = 0;
  self->stage = findings.in_order ? STREAMING : GATHERING;
  self->thorough = TRUE;
  act_observer_rewind (self->observer, again);
  if (again)
    act_parser_allow_rewind (self);
  else if (self->stage == GATHERING)
    self->sorter = act_sorter_new (findings.newest_first);
  return TRUE;
}

void
act_parser_feed (ActParser *self, const char *bytes, gsize n)
{
  act_reader_feed (self->reader, bytes, n);
}

void
act_parser_finish (ActParser *self)
{
  act_reader_finish (self->reader);
}

static void
feed_all (ActParser *self)
{
  act_parser_feed (self, self->all, self->size);
  act_parser_finish (self);
}

void
act_parser_feed_all (ActParser *self, const char *bytes, gsize n)
{
  self->all = bytes ? bytes : "";
  self->size = n;
  act_parser_allow_rewind (self);
  feed_all (self);
}

void
act_parser_discard (ActParser *self)
{
  act_reader_discard (self->reader);
}

void
act_parser_wait (ActParser *self, gint64 nanoseconds)
{
  if (self->stage == STREAMING)
    act_window_wait (self->window, nanoseconds);
}

static GError *
advise (ActParserStats stats)
{
  if (stats.observations < TELLING_ROWS)
    return NULL;
  if (stats.repeated > 2 * stats.observations)
    return g_error_new (ACT_ERROR, ACT_ERROR_SETTING,
                        "most rows were skipped, as they repeat an id at one time; if the times "
                        "are rounded, export finer ones, or set columns=\"frame=NAME\" and fps");
  if (stats.tracks == stats.observations)
    return g_error_new (ACT_ERROR, ACT_ERROR_SETTING,
                        "no track has more than one row; if the ids only number the rows, set "
                        "columns=\"id=NAME\"");
  return NULL;
}

static void
close_stream (ActParser *self, ActEndReason reason)
{
  act_window_drain (self->window);
  act_intake_close (self->intake, reason);
  if (self->stage != CLOSED && reason == ACT_END_OF_STREAM)
    self->advice = advise (act_parser_get_stats (self));
  self->stage = CLOSED;
}

void
act_parser_interrupt (ActParser *self)
{
  close_stream (self, ACT_END_INTERRUPTED);
}

double
act_parser_get_progress (const ActParser *self, double share)
{
  double before = self->scout ? SURVEY_SHARE : 0;

  if (self->stage <= SURVEYED)
    return SURVEY_SHARE * share;
  if (self->stage == GATHERING)
    return before + GATHER_SHARE * share;
  if (self->sorter) {
    before += GATHER_SHARE;
    share = act_sorter_get_progress (self->sorter);
  }
  return 1 - (1 - before) * (1 - share);
}

ActParserStats
act_parser_get_stats (const ActParser *self)
{
  ActParserStats stats = self->stats;
  ActIntakeStats taken = act_intake_get_stats (self->intake);

  stats.lines = act_reader_count_lines (self->reader);
  stats.tracks = taken.tracker.tracks;
  stats.repeated = taken.tracker.repeated;
  stats.wild = taken.tracker.wild;
  stats.observations = taken.observations - stats.repeated;
  stats.placeholders += taken.untracked;
  return stats;
}

GError *
act_parser_take_advice (ActParser *self)
{
  return g_steal_pointer (&self->advice);
}

const GError *
act_parser_get_skipped (const ActParser *self)
{
  return self->failed ? NULL : self->error;
}

static void
pass_on (ActParser *self, const ActRawSighting *sighting, int epoch)
{
  if (epoch != self->epoch || sighting->kind == ACT_ROW_RESET)
    act_window_reset (self->window, sighting->observation.source);
  self->epoch = epoch;
  if (sighting->kind != ACT_ROW_RESET)
    act_window_add (self->window, sighting, self->lenient);
}

static void
survey (ActParser *self, ActRawSighting *sighting)
{
  ActGlance glance;

  act_scout_add (self->scout, sighting, self->rows);
  if (!self->thorough && !act_scout_has_stepped_back (self->scout)
      && act_observer_prepare_glance (self->observer, &glance))
    act_reader_glance (self->reader, &glance);
}

static void
take_sighting (ActParser *self, ActRawSighting *sighting)
{
  GError *error = NULL;
  int epoch =
      self->scout ? act_scout_get_epoch (self->scout, sighting->observation.source, self->rows) : 0;
  sighting->line = act_reader_get_line (self->reader);
  if (self->stage == STREAMING)
    pass_on (self, sighting, epoch);
  else if (sighting->kind != ACT_ROW_RESET
           && !act_sorter_add (self->sorter, sighting, epoch, &error))
    stop_with (self, error);
}

/* The survey ends where the real reading will, and leaves the error to that. */
static void
take_error (ActParser *self, const GError *error)
{
  gboolean fatal =
      !self->lenient || error->code != ACT_ERROR_INPUT || act_reader_is_done (self->reader);

  if (self->stage == SURVEYING) {
    self->stage = fatal ? SURVEYED : SURVEYING;
    return;
  }
  if (fatal)
    act_window_drain (self->window);
  self->stats.malformed++;
  reject (self, act_reader_get_line (self->reader), error, fatal);
}

static void
take_row (ActParser *self, const ActRow *row, GError **error)
{
  gboolean surveying = self->stage == SURVEYING;
  ActRawSighting *sighting = surveying ? act_observer_skim (self->observer, row, error)
                                       : act_observer_read (self->observer, row, error);

  self->rows++;
  if (sighting)
    (surveying ? survey : take_sighting) (self, sighting);
  else if (!*error)
    self->stats.placeholders += !surveying && row->kind == ACT_ROW_OBJECT;
  else if (act_reader_is_remark (self->reader))
    g_clear_error (error);
}

static void
take_end (ActParser *self)
{
  if (self->stage == STREAMING)
    close_stream (self, ACT_END_OF_STREAM);
  else
    self->stage = self->stage == SURVEYING ? SURVEYED : REPLAYING;
}

/* Returns: %FALSE if the bytes are used up */
static gboolean
read_row (ActParser *self)
{
  g_autoptr (GError) error = NULL;
  const ActRow *row = act_reader_next (self->reader, self->lenient, &error);

  if (row)
    take_row (self, row, &error);
  if (error)
    take_error (self, error);
  else if (!row && act_reader_is_done (self->reader))
    take_end (self);
  else if (!row)
    return FALSE;
  return TRUE;
}

static void
replay_sighting (ActParser *self)
{
  GError *error = NULL;
  int epoch;
  const ActRawSighting *sighting = act_sorter_next (self->sorter, &epoch, &error);

  if (sighting)
    pass_on (self, sighting, epoch);
  else if (error)
    stop_with (self, error);
  else
    close_stream (self, ACT_END_OF_STREAM);
}

/* Returns: %FALSE if there is nothing to do */
static gboolean
work (ActParser *self)
{
  if (self->stage == CLOSED || (self->stage == SURVEYED && !self->all))
    return FALSE;
  if (self->stage == REPLAYING)
    replay_sighting (self);
  else if (act_parser_rewind (self))
    feed_all (self);
  else
    return read_row (self);
  return TRUE;
}

ActFrame *
act_parser_next (ActParser *self, GError **error)
{
  do {
    ActFrame *frame = act_intake_pop (self->intake);
    if (frame)
      return frame;
  } while (work (self));
  if (self->failed)
    g_propagate_error (error, g_error_copy (self->error));
  return NULL;
}
