#include "core/model/knock.h"
#include "core/model/registration.h"
#include <math.h>
#include <string.h>

/* So many tracks show a knock if they go different ways, by this cosine, and so many if they do
 * not, since those could be in a new lane. */
#define CROSSING_WITNESSES 3
#define PARALLEL_WITNESSES 5
#define SAME_WAY 0.8

/* Tracks with nothing to explain after which watching is over: before a knock, and after one, when
 * the rarer routes have yet to be seen in their new place. */
#define SUSPICION 12
#define VIGIL 1000

/* After so many searches, strange tracks are let by between them, in a number that may double so
 * many times. */
#define FREE_SEARCHES 24
#define MAX_DOUBLINGS 10

/* An alarm may wait until its track has gone this many times the shift, or, if it is one of
 * several, has this many samples. */
#define NEW_GROUND 4
#define FIRST_SAMPLES 12

typedef struct {
  guint64 track;
  gint64 start, seen;
  gboolean fits; /* under the shift that is believed */
  ActGlimpse glimpse;
} Witness;

struct _ActKnock {
  ActModel *model;
  gboolean moved;
  double shift[2];
  gint64 leapt;       /* when the objects in view were seen to leap */
  gboolean has_lanes; /* without which only a leap can tell */
  guint quiet, searches, skips;
  guint n;
  Witness witnesses[ACT_MAX_GLIMPSES]; /* latest first */
};

ActKnock *
act_knock_new (ActModel *model)
{
  const ActSpace *space = act_model_get_space (model);
  if (!space || space->kind == ACT_SPACE_GEOGRAPHIC)
    return NULL;
  ActKnock *self = g_new0 (ActKnock, 1);
  self->model = g_object_ref (model);
  self->has_lanes = act_map_has_lanes (act_model_get_map (model));
  self->leapt = G_MININT64;
  return self;
}

void
act_knock_free (ActKnock *self)
{
  g_object_unref (self->model);
  g_free (self);
}

gboolean
act_knock_is_over (const ActKnock *self)
{
  return self->quiet > (self->moved ? VIGIL : SUSPICION);
}

static gboolean
fits (const ActKnock *self, const Witness *witness, const double shift[2])
{
  return act_glimpse_fits (&witness->glimpse, act_model_get_map (self->model), shift);
}

/* Puts @path first among the witnesses. Returns: whether it can be one */
static gboolean
hear (ActKnock *self, const ActTrack *track, gint64 time, const ActPath *path)
{
  Witness witness = { track->number, track->start, time };
  if (!self->has_lanes || track->start <= self->leapt || !act_glimpse_take (&witness.glimpse, path))
    return FALSE;
  witness.fits = fits (self, &witness, self->shift);

  guint i = 0;
  while (i < self->n && self->witnesses[i].track != track->number)
    i++;
  self->n = MIN (MAX (self->n, i + 1), ACT_MAX_GLIMPSES);
  memmove (self->witnesses + 1, self->witnesses, MIN (i, self->n - 1) * sizeof witness);
  self->witnesses[0] = witness;
  return TRUE;
}

static void
believe (ActKnock *self, const double shift[2])
{
  self->moved = TRUE;
  self->quiet = self->searches = self->skips = 0;
  memcpy (self->shift, shift, sizeof self->shift);
  guint kept = 0;
  for (guint i = 0; i < self->n; i++)
    if ((self->witnesses[i].fits = fits (self, &self->witnesses[i], shift)))
      self->witnesses[kept++] = self->witnesses[i];
  self->n = kept;
}

/* Returns: when a track was last seen that fits as is believed, and worse under @shift */
static gint64
last_denial (const ActKnock *self, const double shift[2])
{
  gint64 denied = G_MININT64;
  for (const Witness *witness = self->witnesses; witness < self->witnesses + self->n; witness++)
    if (witness->fits
        && act_glimpse_denies (&witness->glimpse, act_model_get_map (self->model), shift,
                               self->shift))
      denied = MAX (denied, witness->seen);
  return denied;
}

/* Whether enough tracks that began after @since fit only under @shift. It takes one more for each
 * earlier stray, as a scene with many will have runs of them by chance. */
static gboolean
is_borne_out (const ActKnock *self, const double shift[2], gint64 since)
{
  const double *way = self->witnesses[0].glimpse.headings[ACT_GLIMPSE_POINTS / 2];
  guint n = 0, strays = 0, needed = PARALLEL_WITNESSES;
  for (const Witness *witness = self->witnesses; witness < self->witnesses + self->n; witness++) {
    const double *other = witness->glimpse.headings[ACT_GLIMPSE_POINTS / 2];
    strays += !witness->fits && witness->start < since;
    if (witness->fits || witness->start < since || !fits (self, witness, shift))
      continue;
    n++;
    if (way[0] * other[0] + way[1] * other[1] < SAME_WAY)
      needed = CROSSING_WITNESSES;
  }
  return n >= needed + (self->moved ? 0 : strays);
}

/* Returns: how many of the latest witnesses do not fit */
static guint
count_strange (const ActKnock *self)
{
  guint strange = 0;
  for (guint i = 0; i < MIN (self->n, 3 * CROSSING_WITNESSES); i++)
    strange += !self->witnesses[i].fits;
  return strange;
}

/* A search takes milliseconds, so a scene that is merely full of strays gets ever fewer. */
static gboolean
may_search (ActKnock *self)
{
  if (!self->moved && count_strange (self) < CROSSING_WITNESSES)
    return FALSE;
  if (self->skips > 0) {
    self->skips--;
    return FALSE;
  }
  self->searches = MIN (self->searches + 1, FREE_SEARCHES + MAX_DOUBLINGS);
  if (self->searches > FREE_SEARCHES)
    self->skips = 1U << (self->searches - FREE_SEARCHES - 1);
  return TRUE;
}

/* Looks for a @shift that suits the latest witness and the other strange ones, or @all. */
static gboolean
search (const ActKnock *self, gboolean all, double shift[2])
{
  const ActGlimpse *glimpses[ACT_MAX_GLIMPSES];
  guint n = 0;
  for (guint i = 0; i < self->n; i++)
    if (all || !self->witnesses[i].fits)
      glimpses[n++] = &self->witnesses[i].glimpse;
  return act_glimpses_register (glimpses, n, act_model_get_map (self->model), shift);
}

/* Judges the latest witness. The shift of a known knock may yet be mended, as tracks show nothing
 * of a shift along their own way. */
static ActKnockFinding
explain (ActKnock *self)
{
  double shift[2];
  if (self->witnesses[0].fits)
    return self->moved ? ACT_KNOCK_KNOWN : ACT_KNOCK_NONE;
  if (!may_search (self))
    return ACT_KNOCK_NONE;

  gboolean mends =
      self->moved && search (self, TRUE, shift) && last_denial (self, shift) == G_MININT64;
  if (!mends
      && !(search (self, FALSE, shift) && is_borne_out (self, shift, last_denial (self, shift))))
    return ACT_KNOCK_NONE;
  believe (self, shift);
  return mends ? ACT_KNOCK_KNOWN : ACT_KNOCK_FOUND;
}

/* The objects that are in view with one that raises an alarm, which comes first. */
typedef struct {
  guint n;
  const ActState *states[ACT_MAX_GLIMPSES / 2];
  ActPath *paths[ACT_MAX_GLIMPSES / 2];
  double starts[ACT_MAX_GLIMPSES / 2];
} Company;

static void
company_clear (Company *self)
{
  while (self->n > 0)
    act_path_unref (self->paths[--self->n]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Company, company_clear)

static Company
gather (const ActFrame *frame, const ActState *state)
{
  Company company = { 1, { state }, { act_history_to_path (&state->history, frame->space) } };
  for (guint i = 1; i < frame->n_states && company.n < G_N_ELEMENTS (company.paths); i++) {
    const ActState *other = &frame->states[(state - frame->states + i) % frame->n_states];
    if (other->track->source != state->track->source)
      continue;
    company.states[company.n] = other;
    company.starts[company.n] = (double) (other->track->start - state->track->start) / ACT_SECOND;
    company.paths[company.n++] = act_history_to_path (&other->history, frame->space);
  }
  return company;
}

/* A knock brings new ground into view, which a track must first cross. And a hard one cuts every
 * track, so that many begin at once, none of which has yet gone any way. */
static gboolean
is_too_soon (const ActKnock *self, const Company *company, gboolean heard)
{
  const ActPath *path = company->paths[0];
  guint newcomers = 0;
  for (guint i = 0; i < company->n; i++)
    newcomers += fabs (company->starts[i]) <= path->period;
  return self->has_lanes
         && (act_path_extent (path) < NEW_GROUND * hypot (self->shift[0], self->shift[1])
             || (newcomers + count_strange (self) >= CROSSING_WITNESSES && !heard
                 && path->n < FIRST_SAMPLES));
}

ActKnockFinding
act_knock_judge (ActKnock *self, const ActFrame *frame, const ActState *state, ActReason reason)
{
  self->quiet = 0;
  if (state->track->start <= self->leapt)
    return ACT_KNOCK_KNOWN;

  g_auto (Company) company = gather (frame, state);
  double leap[2];
  if (act_paths_leap_together (company.paths, company.starts, company.n, leap)) {
    self->leapt = frame->time;
    self->n = 0;
    believe (self, (double[]){ self->shift[0] + leap[0], self->shift[1] + leap[1] });
    return ACT_KNOCK_FOUND;
  }

  /* A shift explains where an object is, but not how fast it goes. */
  if (reason == ACT_REASON_SPEED || reason == ACT_REASON_STOP)
    return ACT_KNOCK_NONE;
  gboolean heard = FALSE;
  for (guint i = company.n; i-- > 0;)
    heard = hear (self, company.states[i]->track, frame->time, company.paths[i]);
  ActKnockFinding finding = heard ? explain (self) : ACT_KNOCK_NONE;
  return finding == ACT_KNOCK_NONE && is_too_soon (self, &company, heard) ? ACT_KNOCK_UNSURE
                                                                          : finding;
}

ActKnockFinding
act_knock_add (ActKnock *self, const ActTrack *track, gint64 time, const ActPath *path)
{
  self->quiet++;
  return hear (self, track, time, path) ? explain (self) : ACT_KNOCK_NONE;
}
