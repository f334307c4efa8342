#include "core/export/digest.h"
#include "core/export/export.h"
#include "core/model/branches.h"
#include "tools/model/table.h"
#include "tools/model/words.h"
#include <math.h>
#include <stdio.h>

/* Positions are shown to this share of the size of what they belong to. */
#define RESOLUTION 0.01

static gboolean summary_only, as_json;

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
  ActLineDigest digest = act_digest_line (line);
  table_take (table, word_number (line->length));
  table_take (table, word_number (digest.width));
  table_take (table, word_number (digest.moving));
  table_add (table, "%.*f", count_decimals (MAX (digest.moving, digest.standing)), digest.standing);
}

/* Its id, and its name if it has one. */
static void
add_zone (Table *table, const ActMapZone *zone)
{
  if (zone)
    table_add (table, "%u %s", zone->id, zone->name ? zone->name : "");
  else
    table_add (table, "-");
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
    table_add (table, "%u", activity->id);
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
    table_add (table, "%u", map->activities[i].id);
    table_take (table, word_odds (map, branches, i));
  }
  print_section ("Branch odds", table);
}

static void
print_routes (const ActMap *map)
{
  g_autoptr (GArray) routes = act_digest_routes (map);
  g_autoptr (Table) table = table_new (
      ">id\t>tracks\t>length\t>width\t>moving/s\t>standing/s\tentry\texit\tname\tactivities");

  for (guint i = 0; i < routes->len; i++) {
    const ActMapRoute *route = &g_array_index (routes, ActMapRoute, i);
    table_add (table, "%u", route->id);
    table_add (table, "%.1f", route->evidence);
    add_measures (table, &route->line);
    add_zone (table, act_map_find_zone (map, route->entry));
    add_zone (table, act_map_find_zone (map, route->exit));
    table_add (table, "%s", route->name ? route->name : "-");
    table_take (table, word_chain (map, route->chain, route->n_chain));
  }
  print_section ("Routes", table);
}

static void
print_zones (const ActMap *map, const ActSpace *space)
{
  g_autoptr (Table) table = table_new (">id\tkind\t>tracks\t>radius\tcentre\tname");

  for (guint i = 0; i < map->n_zones; i++) {
    const ActMapZone *zone = &map->zones[i];
    table_add (table, "%u", zone->id);
    table_add (table, "%s", zone->is_exit ? "exit" : "entry");
    table_add (table, "%.1f", zone->evidence);
    table_take (table, word_number (zone->radius));
    table_take (table, word_position (space, zone->centre, RESOLUTION * zone->radius));
    table_add (table, "%s", zone->name ? zone->name : "");
  }
  print_section ("Zones", table);
}

static void
print_counts (const ActMap *map)
{
  g_autoptr (GArray) turns = act_digest_turns (map);
  g_autoptr (Table) table = table_new ("entry\texit\t>count\t>lately\tname");

  for (guint i = 0; i < turns->len; i++) {
    const ActTurn *turn = &g_array_index (turns, ActTurn, i);
    add_zone (table, turn->entry);
    add_zone (table, turn->exit);
    table_add (table, "%" G_GUINT64_FORMAT, turn->count);
    table_add (table, "%.1f%%", 100 * turn->share);
    table_add (table, "%s", turn->name ? turn->name : "");
  }
  print_section ("Counts", table);
}

static gboolean
show (const Request *request, GError **error)
{
  const ActSpace *space = act_model_get_space (request->model);

  if (as_json) {
    g_autoptr (GString) text = act_export_json (request->model);
    fputs (text->str, stdout);
    return TRUE;
  }
  print_summary (request);
  if (summary_only || request->map->n_activities == 0)
    return TRUE;
  print_activities (request->map, space);
  print_branches (request->map);
  print_routes (request->map);
  print_zones (request->map, space);
  print_counts (request->map);
  return TRUE;
}

static const GOptionEntry OPTIONS[] = {
  { "summary", 0, 0, G_OPTION_ARG_NONE, &summary_only, "Leave out the tables", NULL },
  { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Write it all as one JSON object", NULL },
  G_OPTION_ENTRY_NULL,
};

const Command show_command = {
  .name = "show",
  .arguments = "MODEL",
  .summary = "List the activities, branch odds, routes, zones and counts",
  .examples = "  act-model show junction.actmodel\n"
              "  act-model show junction.actmodel --json > junction.json\n",
  .options = OPTIONS,
  .run = show,
};
