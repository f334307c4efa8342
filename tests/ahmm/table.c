/* Table I and Figures 8 and 9 of Osentoski et al., on made-up rooms of the paper's sizes, as its
 * data is not public. Track files with a column `route` may be given as arguments. */
#include "core/io/parser.h"
#include "tests/ahmm/scenes.h"
#include "tests/bench/measure.h"

/* Each room is drawn this many times. The home's three folds come to the same. */
#define DRAWS 9

#define N_STAGES 4 /* a quarter, half and three quarters of the way, and the finished track */

typedef struct {
  const char *title, *method;
  guint levels;
  gboolean labelled, sized; /* the second: whether it is told the paper's sizes */
} Variant;

static const Variant variants[] = {
  { "1 level, unlabelled", "ahmm", 1, FALSE, TRUE },
  { "2 levels, unlabelled", "ahmm", 2, FALSE, TRUE },
  { "1 level, labelled", "ahmm", 1, TRUE, TRUE },
  { "2 levels, labelled", "ahmm", 2, TRUE, TRUE },
  { "2 levels, unlabelled, no sizes", "ahmm", 2, FALSE, FALSE },
  { "2 levels, labelled, no sizes", "ahmm", 2, TRUE, FALSE },
  { "gp, unlabelled", "gp", 0, FALSE, FALSE },
  { "gp, labelled", "gp", 0, TRUE, FALSE },
};
#define N_VARIANTS G_N_ELEMENTS (variants)

typedef struct {
  double right[N_STAGES], tracks;
} Score;

typedef struct {
  guint id;
  const char *route;
} Pairing;

static guint
count_pairing (const GArray *pairings, Pairing wanted)
{
  guint n = 0;
  for (guint i = 0; i < pairings->len; i++) {
    const Pairing *pairing = &g_array_index (pairings, Pairing, i);
    n += pairing->id == wanted.id && pairing->route == wanted.route;
  }
  return n;
}

/* Pairs ids with true routes one to one, by the training tracks, the commonest pairing first.
 *
 * Returns: (transfer full): the id of each true route */
static GHashTable *
pair_ids (ActModel *model, const GPtrArray *train)
{
  GHashTable *ids = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) pairings = g_array_new (FALSE, FALSE, sizeof (Pairing));
  for (guint i = 0; i < train->len; i++) {
    const ActPath *path = train->pdata[i];
    g_array_append_vals (pairings,
                         &(Pairing){ act_model_conclude (model, path).route, path->route }, 1);
  }
  for (guint n = train->len; n > 0; n--)
    for (guint i = 0; i < train->len; i++) {
      Pairing pairing = g_array_index (pairings, Pairing, i);
      if (pairing.id != ACT_NO_ID && !g_hash_table_contains (ids, pairing.route)
          && count_pairing (pairings, pairing) == n
          && g_hash_table_add (taken, GUINT_TO_POINTER (pairing.id)))
        g_hash_table_insert (ids, (gpointer) pairing.route, GUINT_TO_POINTER (pairing.id));
    }
  return ids;
}

static void
score_model (ActModel *model, const GPtrArray *train, const GPtrArray *test, Score *score)
{
  g_autoptr (GHashTable) ids = pair_ids (model, train);
  for (guint i = 0; i < test->len; i++) {
    const ActPath *path = test->pdata[i];
    guint id = GPOINTER_TO_UINT (g_hash_table_lookup (ids, path->route));
    ActJourney journey = act_model_conclude (model, path);
    score->tracks++;
    score->right[N_STAGES - 1] +=
        journey.name ? journey.name == path->route : id != ACT_NO_ID && journey.route == id;
    for (guint stage = 1; stage < N_STAGES; stage++) {
      ActRanking routes =
          model_recognise (model, path, 1 + (path->n - 1) * stage / N_STAGES, 0).routes;
      score->right[stage - 1] += routes.n > 0 && routes.items[0].id == id;
    }
  }
}

static void
score_variants (const Room *sizes, const GPtrArray *train, const GPtrArray *test, Score *scores)
{
  g_autoptr (GHashTable) routes = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < train->len; i++)
    g_hash_table_add (routes, (gpointer) ((ActPath *) train->pdata[i])->route);
  for (guint v = 0; v < N_VARIANTS; v++) {
    g_autofree char *options =
        g_strdup_printf ("levels=%u,behaviours=%u,states=%u,activities=%u", variants[v].levels,
                         g_hash_table_size (routes), sizes->states, sizes->activities);
    g_autoptr (ActModel) model = model_learn (
        variants[v].method, variants[v].sized ? options : NULL, train, variants[v].labelled);
    score_model (model, train, test, &scores[v]);
  }
}

static double
percent (const Score *score, guint stage)
{
  return 100 * score->right[stage] / score->tracks;
}

/* The targets, if it is @judged, are those of the paper's rooms. */
static void
report_scores (const char *name, const Score *scores, gboolean judged)
{
  for (guint v = 0; v < N_VARIANTS; v++) {
    const Score *score = &scores[v];
    double least = !judged || !variants[v].sized ? 0 : variants[v].labelled ? 100 : 90;

    report ((Figure){ percent (score, N_STAGES - 1), "% whole", .least = least },
            "%s, %s: by quarters %.0f, %.0f, %.0f", name, variants[v].title, percent (score, 0),
            percent (score, 1), percent (score, 2));
  }
}

static void
run_room (const Room *room)
{
  Score scores[N_VARIANTS] = { 0 };
  for (guint seed = 1; seed <= DRAWS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GPtrArray) train = room_walk_all (room, room->n_train, random);
    g_autoptr (GPtrArray) test = room_walk_all (room, room->n_test, random);
    score_variants (room, train, test, scores);
  }
  report_scores (room->name, scores, TRUE);
  report ((Figure){ percent (&scores[1], N_STAGES - 1), "% whole",
                    percent (&scores[0], N_STAGES - 1), "with 1 level", .least = 1 },
          "%s, 2 levels, unlabelled", room->name);
}

/* Returns: (transfer full) (element-type ActPath): the tracks of @file that name their route */
static GPtrArray *
read_paths (const char *file)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ 0 }, &error);
  g_autofree char *text = NULL;
  gsize size;
  g_file_get_contents (file, &text, &size, &error);
  require (error);
  act_parser_feed (parser, text, size);
  act_parser_finish (parser);

  GPtrArray *paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  for (ActFrame *frame; (frame = act_parser_next (parser, &error)); act_frame_unref (frame))
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type == ACT_EVENT_TRACK_END && event->history.route)
        g_ptr_array_add (paths, act_event_to_path (event, frame->space));
    }
  require (error);
  return paths;
}

/* Trains on every other track of each route, and tests on the rest; then the other way round. */
static void
run_file (const char *file)
{
  g_autoptr (GPtrArray) paths = read_paths (file);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) even = g_ptr_array_new ();
  g_autoptr (GPtrArray) odd = g_ptr_array_new ();
  for (guint i = 0; i < paths->len; i++) {
    ActPath *path = paths->pdata[i];
    gboolean is_odd = g_hash_table_remove (seen, path->route);
    if (!is_odd)
      g_hash_table_add (seen, (gpointer) path->route);
    g_ptr_array_add (is_odd ? odd : even, path);
  }
  Score scores[N_VARIANTS] = { 0 };
  score_variants (&(Room){ 0 }, even, odd, scores);
  score_variants (&(Room){ 0 }, odd, even, scores);
  report_scores (file, scores, FALSE);
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    run_file (argv[i]);
  if (argc == 1) {
    run_room (&lab);
    run_room (&entryway);
    run_room (&home);
  }
  return report_status ();
}
