/* All newcomers compete for all objects at once, so that one that is ripe early cannot take the
 * object of its neighbour in a platoon. */
#include "core/repair/newcomers.h"
#include "core/base/compare.h"
#include "core/math/assignment.h"
#include "core/repair/match.h"
#include "core/repair/sweep.h"

/* Motion shows in this many deviations of the noise, and no fewer samples than this. */
#define RIPE_LENGTH 16
#define FEWEST_SAMPLES 3

/* Until a scene's habits have been noted this often, its noise is a guess, and it takes twice as
 * many. */
#define SCENE_KNOWN 8

/* A newcomer has vanished again after this many of its steps. */
#define VANISHED 2.5

/* One that has yet to show its motion waits if its odds are above this: motion can make up as much.
 */
#define WORTH_WAITING (-3.0)

/* A tracker may report the old id beside the new for nearly this many samples. */
#define LONGEST_SHADOW 8

/* That is much rarer than a clean break, and a companion looks the same. In log odds. */
#define OVERLAP_COST 2.0

/* Only a newcomer's best few matches are kept, and only so many newcomers compete in one group. */
#define MAX_CHOICES 4
#define MAX_GROUP 128

#define NO_COLUMN G_MAXUINT

typedef struct {
  ActObject *object;
  ActMatch match;
} Choice;

typedef struct {
  ActFragment *fragment;
  ActSide side;
  gboolean ripe;
  gboolean wanted;  /* some object may yet prove to be it */
  gboolean shadows; /* an object whose id may be about to be dropped */
  guint n_choices;
  Choice choices[MAX_CHOICES]; /* the best first */
  guint group;                 /* an earlier seeker that it competes with, or itself */
  const Choice *won;
} Seeker;

void
act_newcomer_clear (ActFragment *fragment)
{
  act_history_clear (&fragment->newcomer.history);
  g_clear_pointer (&fragment->newcomer.path, act_path_unref);
}

void
act_newcomer_update (ActFragment *fragment)
{
  act_newcomer_clear (fragment);
  fragment->newcomer.history = act_history_copy (&fragment->state->history);
  fragment->newcomer.class_name = fragment->state->class_name;
}

gboolean
act_newcomer_is_ripe (const ActFragment *fragment, const ActStage *stage)
{
  const ActHistory *history = &fragment->newcomer.history;
  const ActSample *samples = act_history_get_samples (history);
  double length = RIPE_LENGTH * history->noise;

  if (!fragment->state)
    return fragment->newcomer.ending
           || (history->period > 0
               && act_seconds_between (fragment->last_seen, stage->out->time)
                      > VANISHED * history->period);

  guint fewest = FEWEST_SAMPLES * (stage->habits.speed.count < SCENE_KNOWN ? 2 : 1);
  double gone = act_squared_distance (samples->position, samples[history->n - 1].position);
  return history->n >= ACT_LONGEST_WAIT || (history->n >= fewest && gone > length * length);
}

/* Matching */

static void
add_choice (Seeker *seeker, Choice choice)
{
  guint i = seeker->n_choices;

  seeker->n_choices += i < MAX_CHOICES;
  for (; i > 0 && seeker->choices[i - 1].match.odds < choice.match.odds; i--)
    if (i < MAX_CHOICES)
      seeker->choices[i] = seeker->choices[i - 1];
  if (i < MAX_CHOICES)
    seeker->choices[i] = choice;
}

/* How far an object that stands may seem to move. */
static double
measure_jitter (const ActObject *object)
{
  return ACT_BEYOND_NOISE * object->history.noise + object->size / 4;
}

static double
find_radius (const ActStage *stage, const ActObject *object, gint64 earliest)
{
  gint64 since = MIN (object->last_seen, earliest);

  if (object->last_seen < earliest
      && act_seconds_between (object->last_seen, earliest)
             > act_object_get_patience (object, stage, FALSE))
    return measure_jitter (object);
  return act_match_get_radius (stage, object, act_seconds_between (since, stage->out->time));
}

/* Whether @object was at @position at @time, or was last seen there before. */
static gboolean
was_at (const ActObject *object, const double *position, gint64 time)
{
  ActPath path = { object->history.n, (ActSample *) act_history_get_samples (&object->history) };
  double then[ACT_MAX_AXES], jitter = measure_jitter (object);

  act_path_position_at (&path, (double) (time - object->track->start) / ACT_SECOND, then);
  return act_squared_distance (then, position) <= jitter * jitter;
}

typedef enum {
  IMPOSSIBLE,
  SHADOWED, /* one source sees both in one place, and may be about to drop the old id */
  POSSIBLE,
} Chance;

static Chance
find_chance (const ActStage *stage, const ActObject *object, const ActFragment *fragment)
{
  const char *source = fragment->track->source;
  const ActPath *path = fragment->newcomer.path;
  gint64 first = act_time_of (fragment->track, path->samples);

  if (source != object->source && stage->sources.pixels)
    return IMPOSSIBLE;
  if (!act_object_is_seen_since (object, source, first)) {
    double gap = first > object->last_seen ? act_seconds_between (object->last_seen, first) : 0;
    return gap <= act_object_get_patience (object, stage, FALSE)
                   || (was_at (object, path->samples->position, first)
                       && gap <= act_object_get_patience (object, stage, TRUE))
               ? POSSIBLE
               : IMPOSSIBLE;
  }
  if (!was_at (object, path->samples->position, first))
    return IMPOSSIBLE;
  gint64 lately = act_time_of (fragment->track, &path->samples[path->n - MIN (path->n, 2)]);
  return act_object_is_seen_since (object, source, lately) ? SHADOWED : POSSIBLE;
}

static void
offer_object (const ActStage *stage, ActObject *object, Seeker *seekers, const GArray *pins,
              gint64 earliest)
{
  ActSweep sweep = act_sweep_around (pins, object->position, find_radius (stage, object, earliest));

  for (guint i; act_sweep_next (&sweep, &i);) {
    Seeker *seeker = &seekers[i];
    Chance chance = find_chance (stage, object, seeker->fragment);
    if (chance == IMPOSSIBLE)
      continue;
    ActSide side = act_side_of_object (object);
    ActMatch match = act_match (stage, &side, &seeker->side, object->size);
    if (side.source == seeker->side.source && object->last_seen >= seeker->fragment->track->start)
      match.odds -= OVERLAP_COST;
    /* Before anything has moved there is no telling what is near. */
    seeker->wanted |= stage->habits.speed.count == 0 || match.odds > WORTH_WAITING;
    if (match.odds > 0 && chance == POSSIBLE)
      add_choice (seeker, (Choice){ object, match });
    seeker->shadows |= match.odds > 0 && chance == SHADOWED;
  }
}

static void
find_choices (const ActStage *stage, Seeker *seekers, guint n)
{
  g_autoptr (GArray) pins = g_array_sized_new (FALSE, FALSE, sizeof (ActPin), n);
  gint64 earliest = G_MAXINT64;

  for (guint i = 0; i < n; i++) {
    const ActFragment *fragment = seekers[i].fragment;
    g_array_append_val (pins, ((ActPin){ fragment->newcomer.path->samples->position, i }));
    earliest = MIN (earliest, fragment->track->start);
  }
  act_sweep_sort (pins);
  for (guint i = 0; i < stage->objects->len; i++)
    offer_object (stage, stage->objects->pdata[i], seekers, pins, earliest);
}

/* Competing */

static guint
find_group (Seeker *seekers, guint i)
{
  while (seekers[i].group != i)
    i = seekers[i].group = seekers[seekers[i].group].group;
  return i;
}

static void
clear_columns (Seeker *const *seekers, guint n)
{
  for (guint i = 0; i < n; i++)
    for (guint k = 0; k < seekers[i]->n_choices; k++)
      seekers[i]->choices[k].object->column = NO_COLUMN;
}

/* Seekers that share a choice are of one group. */
static void
form_groups (Seeker *seekers, guint n)
{
  for (guint i = 0; i < n; i++)
    for (guint k = 0; k < seekers[i].n_choices; k++) {
      guint *rival = &seekers[i].choices[k].object->column;
      *rival = MIN (*rival, i);
      guint own = find_group (seekers, i), other = find_group (seekers, *rival);
      seekers[MAX (own, other)].group = MIN (own, other);
    }
  for (guint i = 0; i < n; i++)
    seekers[i].group = find_group (seekers, i);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const Seeker *x = *(Seeker *const *) a, *y = *(Seeker *const *) b;

  return x->group != y->group ? (x->group < y->group ? -1 : 1) : ACT_COMPARE (x, y);
}

static void
assign_group (Seeker *const *group, guint n)
{
  guint columns = 0, width = n * MAX_CHOICES;
  g_autofree float *cost = g_new0 (float, n *width);
  int given[MAX_GROUP];

  clear_columns (group, n);
  for (guint i = 0; i < n; i++)
    for (const Choice *c = group[i]->choices; c < group[i]->choices + group[i]->n_choices; c++) {
      c->object->column = c->object->column == NO_COLUMN ? columns++ : c->object->column;
      cost[i * width + c->object->column] = (float) -c->match.odds;
    }
  act_assign (cost, n, width, given);
  for (guint i = 0; i < n; i++)
    for (const Choice *c = group[i]->choices; c < group[i]->choices + group[i]->n_choices; c++)
      if ((int) c->object->column == given[i])
        group[i]->won = c;
}

static void
assign (Seeker *seekers, guint n)
{
  g_autoptr (GPtrArray) rivals = g_ptr_array_new ();

  for (guint i = 0; i < n; i++)
    if (seekers[i].n_choices > 0)
      g_ptr_array_add (rivals, &seekers[i]);
  Seeker **sorted = (Seeker **) rivals->pdata;
  clear_columns (sorted, rivals->len);
  form_groups (seekers, n);
  g_ptr_array_sort (rivals, compare_groups);
  for (guint first = 0, end = 0; first < rivals->len; first = end) {
    while (end < MIN (rivals->len, first + MAX_GROUP) && sorted[end]->group == sorted[first]->group)
      end++;
    assign_group (sorted + first, end - first);
  }
}

/* Deciding */

/* Returns: whether it joined the object that it won */
static gboolean
join (ActStage *stage, const Seeker *seeker)
{
  const Choice *won = seeker->won;

  if (!seeker->ripe || !won || find_chance (stage, won->object, seeker->fragment) != POSSIBLE)
    return FALSE;
  if (won->object->source != seeker->side.source
      && won->object->last_seen >= seeker->fragment->track->start)
    act_habits_note_discord (&stage->habits, won->match.miss);
  act_object_join (won->object, stage, seeker->fragment);
  return TRUE;
}

/* One that lost its choices to newcomers of other sources or other times may still be the same
 * object as they are, as may those that two sources bring at once. So joins come first, and then
 * the objects of one source are founded, with a new round after each.
 *
 * Returns: whether another round is needed */
static gboolean
decide (ActStage *stage, const Seeker *seekers, guint n)
{
  const Seeker *founder = NULL;
  gboolean joined = FALSE, again = FALSE;

  for (guint i = 0; i < n; i++)
    joined |= join (stage, &seekers[i]);
  for (const Seeker *seeker = seekers; seeker < seekers + n; seeker++) {
    ActFragment *fragment = seeker->fragment;
    if (fragment->object || (seeker->wanted && !seeker->ripe)
        || (seeker->shadows && fragment->state && seeker->side.line.n < LONGEST_SHADOW))
      continue;
    if ((joined && seeker->wanted) || (founder && founder->side.source != seeker->side.source)) {
      again = TRUE;
      continue;
    }
    founder = seeker;
    act_object_found (stage, fragment, &fragment->newcomer.history, fragment->newcomer.class_name);
  }
  return again;
}

static gboolean
hold_round (ActStage *stage, GPtrArray *newcomers)
{
  guint n = newcomers->len, left = 0;
  g_autofree Seeker *seekers = g_new (Seeker, n);

  for (guint i = 0; i < n; i++) {
    ActFragment *fragment = newcomers->pdata[i];
    if (!fragment->newcomer.path)
      fragment->newcomer.path =
          act_history_to_path (&fragment->newcomer.history, stage->prior.space);
    seekers[i] = (Seeker){ fragment, act_side_of_newcomer (fragment),
                           act_newcomer_is_ripe (fragment, stage), .group = i };
  }
  find_choices (stage, seekers, n);
  assign (seekers, n);
  gboolean again = decide (stage, seekers, n);
  for (guint i = 0; i < n; i++)
    if (seekers[i].fragment->object)
      act_newcomer_clear (seekers[i].fragment);
    else
      newcomers->pdata[left++] = seekers[i].fragment;
  g_ptr_array_set_size (newcomers, (int) left);
  return again;
}

void
act_newcomers_settle (ActStage *stage, GPtrArray *newcomers)
{
  while (hold_round (stage, newcomers))
    continue;
}
