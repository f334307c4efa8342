#include "core/model/branches.h"
#include "tools/model/table.h"
#include "tools/model/words.h"
#include <math.h>
#include <stdio.h>

/* Positions are shown to this share of the size of what they belong to. */
#define RESOLUTION 0.01

static gboolean summary_only;

static void
print_summary (const Request *request)
{
  const ActSpace *space = act_model_get_space (request->model);
  g_autofree char *contents = word_contents (request->map);

  printf ("%s\n", contents);
  if (!space)
    return;

  gboolean geographic = space->kind == ACT_SPACE_GEOGRAPHIC;
  g_autofree char *period = word_number (request->map->period);
  g_autofree char *noise = word_number (request->map->noise);
  g_autofree char *origin = word_position (space, (const double[ACT_MAX_AXES]){ 0 }, 1.0);
  printf ("%u-D, in %s%s; observed every %s s with a noise of %s\n", space->axes,
          geographic ? "metres from " : "the input's units", geographic ? origin : "", period,
          noise);
}

/* Length, width, seconds moving and seconds standing. */
static void
add_measures (Table *table, const ActMapLine *line)
{
  double width = 0.0, dwell = 0.0, moving = line->points[line->n - 1].time;
  for (guint i = 0; i < line->n; i++) {
    width += line->points[i].width / line->n;
    dwell += line->points[i].dwell;
  }
  table_take (table, word_number (line->length));
  table_take (table, word_number (width));
  table_take (table, word_number (moving));
  table_add (table, "%.*f", count_decimals (MAX (moving, dwell)), dwell);
}

static void
add_id (Table *table, guint id)
{
  table_take (table, id == ACT_NO_ID ? g_strdup ("-") : g_strdup_printf ("%u", id));
}

static void
print_section (const char *title, const Table *table)
{
  printf ("\n%s\n", title);
  table_print (table);
}

static void
print_activities (const ActMap *map, const ActSpace *space)
{
  g_autoptr (Table) table =
      table_new (">id\t>tracks\t>length\t>width\t>moving/s\t>standing/s\tfrom\tto\tname");

  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapActivity *activity = &map->activities[i];
    const ActMapLine *line = &activity->line;
    add_id (table, activity->id);
    table_add (table, "%.1f", activity->evidence);
    add_measures (table, line);
    table_take (table, word_position (space, line->points[0].position, RESOLUTION * line->length));
    table_take (table, word_position (space, line->points[line->n - 1].position,
                                      RESOLUTION * line->length));
    table_add (table, "%s", activity->name ? activity->name : "");
  }
  print_section ("Activities", table);
}

static char *
word_odds (const ActMap *map, const ActBranches *branches, guint index)
{
  GString *text = g_string_new (NULL);
  guint n = 0;
  const ActBranch *branch = act_branches_at (branches, index, &n);

  for (guint i = 0; i < n; i++) {
    g_string_append (text, i > 0 ? ", " : "");
    if (branch[i].to == ACT_BRANCH_END)
      g_string_append (text, "end");
    else
      g_string_append_printf (text, "%u", map->activities[branch[i].to].id);
    g_string_append_printf (text, " (%.3g%%)", round (1000.0 * branch[i].p) / 10.0);
  }
  return g_string_free (text, FALSE);
}

static void
print_branches (const ActMap *map)
{
  g_autoptr (ActBranches) branches = act_branches_new (map, ACT_FORWARDS);
  g_autoptr (Table) table = table_new (">after\tcomes");

  for (guint i = 0; i < map->n_activities; i++) {
    add_id (table, map->activities[i].id);
    table_take (table, word_odds (map, branches, i));
  }
  print_section ("Branch odds", table);
}

static void
print_routes (const ActMap *map)
{
  g_autoptr (Table) table = table_new (
      ">id\t>tracks\t>length\t>width\t>moving/s\t>standing/s\t>entry\t>exit\tname\tactivities");

  for (guint i = 0; i < map->n_routes; i++) {
    const ActMapRoute *route = &map->routes[i];
    if (route->id == ACT_NO_ID)
      continue;
    add_id (table, route->id);
    table_add (table, "%.1f", route->evidence);
    add_measures (table, &route->line);
    add_id (table, route->entry);
    add_id (table, route->exit);
    table_add (table, "%s", route->name ? route->name : "-");
    table_take (table, word_chain (map, route->chain, route->n_chain));
  }
  print_section ("Routes", table);
}

static void
print_zones (const ActMap *map, const ActSpace *space)
{
  g_autoptr (Table) table = table_new (">id\tkind\t>tracks\t>radius\tcentre");

  for (guint i = 0; i < map->n_zones; i++) {
    const ActMapZone *zone = &map->zones[i];
    add_id (table, zone->id);
    table_add (table, "%s", zone->is_exit ? "exit" : "entry");
    table_add (table, "%.1f", zone->evidence);
    table_take (table, word_number (zone->radius));
    table_take (table, word_position (space, zone->centre, RESOLUTION * zone->radius));
  }
  print_section ("Zones", table);
}

static gboolean
show (const Request *request, GError **error)
{
  const ActSpace *space = act_model_get_space (request->model);

  print_summary (request);
  if (summary_only || request->map->n_activities == 0)
    return TRUE;
  print_activities (request->map, space);
  print_branches (request->map);
  print_routes (request->map);
  print_zones (request->map, space);
  return TRUE;
}

static const GOptionEntry OPTIONS[] = {
  { "summary", 0, 0, G_OPTION_ARG_NONE, &summary_only, "Leave out the tables", NULL },
  G_OPTION_ENTRY_NULL,
};

const Command show_command = {
  .name = "show",
  .arguments = "MODEL",
  .summary = "List the activities, branch odds, routes and zones",
  .examples = "  act-model show junction.actmodel\n",
  .options = OPTIONS,
  .run = show,
};
