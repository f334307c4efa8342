#include "core/export/export.h"
#include "core/model/branches.h"
#include <math.h>

/* The width in points of an edge that all tracks take; one that none take has 1. */
#define THICKEST 4

/* Closes a label. Graphviz reads escapes and entities even in a quoted string. */
static void
end_label (GString *text, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name ? name : "", -1);
  g_string_append (text, name ? "\\n" : "");
  for (const char *c = valid; *c; c++) {
    if (*c == '&')
      g_string_append (text, "&amp;");
    else if (*c == '"' || *c == '\\')
      g_string_append_printf (text, "\\%c", *c);
    else
      g_string_append_c (text, g_ascii_iscntrl (*c) ? ' ' : *c);
  }
  g_string_append (text, "\"];\n");
}

static void
put_nodes (GString *text, const ActMap *map)
{
  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapActivity *activity = &map->activities[i];
    g_string_append_printf (text, "  a%u [label=\"%u", activity->id, activity->id);
    end_label (text, activity->name);
  }
  for (guint i = 0; i < map->n_zones; i++) {
    const ActMapZone *zone = &map->zones[i];
    g_string_append_printf (text, "  z%u [shape=box, %s, label=\"%s %u", zone->id,
                            zone->is_exit ? "style=dashed" : "color=darkgreen",
                            zone->is_exit ? "out" : "in", zone->id);
    end_label (text, zone->name);
  }
}

static void
put_transitions (GString *text, const ActMap *map)
{
  g_autoptr (ActBranches) branches = act_branches_new (map, ACT_FORWARDS);
  for (guint from = 0; from < map->n_activities; from++) {
    guint n = 0;
    const ActBranch *branch = act_branches_at (branches, from, &n);
    for (guint i = 0; i < n; i++)
      if (branch[i].to != ACT_BRANCH_END)
        g_string_append_printf (text, "  a%u -> a%u [label=\"%s%ld%%\", penwidth=%ld];\n",
                                map->activities[from].id, map->activities[branch[i].to].id,
                                branch[i].p < 0.01 ? "<" : "", MAX (lround (100 * branch[i].p), 1),
                                1 + lround ((THICKEST - 1) * branch[i].p));
  }
}

/* The graph is strict, so an edge that many routes share is drawn once. */
static void
put_ends (GString *text, const ActMap *map)
{
  g_string_append (text, "  edge [style=dotted];\n");
  for (guint i = 0; i < map->n_routes; i++) {
    const ActMapRoute *route = &map->routes[i];
    if (route->n_chain > 0 && route->entry != ACT_NO_ID)
      g_string_append_printf (text, "  z%u -> a%u;\n", route->entry,
                              map->activities[route->chain[0]].id);
    if (route->n_chain > 0 && route->exit != ACT_NO_ID)
      g_string_append_printf (text, "  a%u -> z%u;\n",
                              map->activities[route->chain[route->n_chain - 1]].id, route->exit);
  }
}

GString *
act_export_graphviz (ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  GString *text = g_string_new ("strict digraph activities {\n"
                                "  rankdir=LR;\n"
                                "  node [fontname=\"sans-serif\"];\n"
                                "  edge [fontname=\"sans-serif\", fontsize=11];\n");
  put_nodes (text, map);
  put_transitions (text, map);
  put_ends (text, map);
  return g_string_append (text, "}\n");
}
