/* The commands that ask about activities: chains, path and similarity. */
#include "core/model/chains.h"
#include "core/base/error.h"
#include "core/model/smooth.h"
#include "tools/model/table.h"
#include "tools/model/words.h"
#include <math.h>
#include <stdio.h>

#define DEFAULT_STEPS 3
#define DEFAULT_TOP 5
#define UNSET G_MININT

/* The smooth path is written to this share of its length. */
#define RESOLUTION 1e-5

static int next = UNSET, previous = UNSET, top = DEFAULT_TOP;
static double distance;
static gboolean least, disjoint, smooth;

/* From the logarithm, as the odds of a long chain are below what a double holds. */
static char *
word_probability (double log_p)
{
  if (log_p > log (G_MINDOUBLE))
    return g_strdup_printf ("%#.3g", exp (log_p));
  return g_strdup_printf ("1e%.0f", log_p / G_LN10);
}

static void
print_chains (const ActMap *map, ActChain *const *chains, guint n, ActDirection direction)
{
  gboolean forwards = direction == ACT_FORWARDS;
  g_autoptr (Table) table =
      table_new (forwards ? ">p\t>distance\tforwards" : ">p\t>distance\tbackwards");

  for (guint i = 0; i < n; i++) {
    const ActChain *chain = chains[i];
    g_autofree char *ids = word_chain (map, chain->indices, chain->n);
    table_take (table, word_probability (chain->log_p));
    table_take (table, word_number (chain->distance));
    table_add (table, "%s%s%s", chain->ends && !forwards ? "start > " : "", ids,
               chain->ends && forwards ? " > end" : "");
  }
  table_print (table);
}

static gboolean
list_chains (const ActMap *map, guint from, ActDirection direction, int steps, GError **error)
{
  ActChainQuery query = { direction, steps, distance, top, least, disjoint };
  g_autoptr (GPtrArray) found = act_map_find_chains (map, from, &query, error);
  if (found)
    print_chains (map, (ActChain **) found->pdata, found->len, direction);
  return found != NULL;
}

static gboolean
chains (const Request *request, GError **error)
{
  guint from = 0;
  if (!read_activity (request->map, request->arguments[0], &from, error))
    return FALSE;

  if (next == UNSET && previous == UNSET)
    next = distance > 0.0 ? ACT_CHAINS_MAX_STEPS : DEFAULT_STEPS;
  if (previous != UNSET && !list_chains (request->map, from, ACT_BACKWARDS, previous, error))
    return FALSE;
  if (previous != UNSET && next != UNSET)
    putchar ('\n');
  return next == UNSET || list_chains (request->map, from, ACT_FORWARDS, next, error);
}

static gboolean
read_pair (const Request *request, guint pair[2], GError **error)
{
  return read_activity (request->map, request->arguments[0], &pair[0], error)
         && read_activity (request->map, request->arguments[1], &pair[1], error);
}

static void
print_smooth_path (const Request *request, const ActChain *chain)
{
  const ActSpace *space = act_model_get_space (request->model);
  g_autoptr (GArray) points = act_map_smooth_chain (request->map, chain->indices, chain->n);
  double length = request->map->activities[chain->indices[0]].line.length + chain->distance;

  printf ("t,%s%s,width,dwell,stops\n", space->kind == ACT_SPACE_GEOGRAPHIC ? "lat,lon" : "x,y",
          space->axes > 2 ? ",z" : "");
  for (guint i = 0; i < points->len; i++) {
    const ActMapPoint *point = &g_array_index (points, ActMapPoint, i);
    g_autofree char *position = word_position (space, point->position, RESOLUTION * length);
    printf ("%g,%s,%g,%g,%g\n", point->time, position, point->width, point->dwell, point->stops);
  }
}

static gboolean
path (const Request *request, GError **error)
{
  guint pair[2] = { 0 };
  if (!read_pair (request, pair, error))
    return FALSE;

  g_autofree ActChain *chain = act_map_find_path (request->map, pair[0], pair[1]);
  if (!chain) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "no path leads from activity %s to %s",
                 request->arguments[0], request->arguments[1]);
    return FALSE;
  }
  if (smooth)
    print_smooth_path (request, chain);
  else
    print_chains (request->map, &chain, 1, ACT_FORWARDS);
  return TRUE;
}

static gboolean
similarity (const Request *request, GError **error)
{
  guint pair[2] = { 0 };
  if (!read_pair (request, pair, error))
    return FALSE;
  printf ("%.3f\n", act_model_similarity (request->model, pair[0], pair[1]));
  return TRUE;
}

static const GOptionEntry CHAINS_OPTIONS[] = {
  { "next", 0, 0, G_OPTION_ARG_INT, &next,
    "Go up to N steps forwards (default " G_STRINGIFY (DEFAULT_STEPS) ")", "N" },
  { "previous", 0, 0, G_OPTION_ARG_INT, &previous, "Go up to N steps backwards", "N" },
  { "distance", 0, 0, G_OPTION_ARG_DOUBLE, &distance, "Stop once a chain covers D", "D" },
  { "top", 0, 0, G_OPTION_ARG_INT, &top, "List K chains (default " G_STRINGIFY (DEFAULT_TOP) ")",
    "K" },
  { "least", 0, 0, G_OPTION_ARG_NONE, &least, "List the least likely chains", NULL },
  { "disjoint", 0, 0, G_OPTION_ARG_NONE, &disjoint, "Let chains share no activity but A", NULL },
  G_OPTION_ENTRY_NULL,
};

const Command chains_command = {
  .name = "chains",
  .arguments = "MODEL A",
  .n_arguments = 1,
  .summary = "List the likely chains after or before activity A",
  .examples = "  act-model chains junction.actmodel 4 --next 2 --previous 1\n"
              "  act-model chains junction.actmodel 4 --distance 50 --least --top 3\n",
  .options = CHAINS_OPTIONS,
  .run = chains,
};

static const GOptionEntry PATH_OPTIONS[] = {
  { "smooth", 0, 0, G_OPTION_ARG_NONE, &smooth, "Write the path's points as CSV", NULL },
  G_OPTION_ENTRY_NULL,
};

const Command path_command = {
  .name = "path",
  .arguments = "MODEL A B",
  .n_arguments = 2,
  .summary = "Find the most likely path from activity A to B",
  .examples = "  act-model path junction.actmodel 4 9 --smooth > path.csv\n",
  .options = PATH_OPTIONS,
  .run = path,
};

const Command similarity_command = {
  .name = "similarity",
  .arguments = "MODEL A B",
  .n_arguments = 2,
  .summary = "Say how alike two activities are, from 0 to 1",
  .examples = "  act-model similarity junction.actmodel 4 5\n",
  .run = similarity,
};
