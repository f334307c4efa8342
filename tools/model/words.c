#include "tools/model/words.h"
#include "core/base/error.h"
#include <math.h>

#define MAX_DECIMALS 15

gboolean
read_activity (const ActMap *map, const char *text, guint *index, GError **error)
{
  guint64 id = ACT_NO_ID;
  g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT, &id, NULL);
  int found = act_map_find_activity (map, id);
  if (found >= 0) {
    *index = found;
    return TRUE;
  }

  guint namesakes = 0;
  for (guint i = 0; i < map->n_activities; i++)
    if (g_strcmp0 (map->activities[i].name, text) == 0) {
      *index = i;
      namesakes++;
    }
  if (namesakes != 1)
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "there is %s activity \"%s\"; act-model show lists their ids",
                 namesakes == 0 ? "no" : "more than one", text);
  return namesakes == 1;
}

/* How many decimals show the leading digit of @value. */
static int
decimals_for (double value)
{
  return value > 0.0 ? (int) CLAMP (-floor (log10 (value)), 0.0, MAX_DECIMALS) : 0;
}

int
count_decimals (double value)
{
  /* The margin lets 0.09999 count as the 0.100 that it is shown as. */
  return decimals_for (fabs (value) / 99.95);
}

char *
word_number (double value)
{
  return g_strdup_printf ("%.*f", count_decimals (value), value);
}

char *
word_position (const ActSpace *space, const double *position, double resolution)
{
  GString *text = g_string_new (NULL);
  int decimals = decimals_for (resolution);

  if (space->kind == ACT_SPACE_GEOGRAPHIC) {
    double lat = 0.0, lon = 0.0;
    act_space_unproject (space, position, &lat, &lon);
    g_string_printf (text, "%.6f,%.6f", lat, lon);
  } else {
    g_string_printf (text, "%.*f,%.*f", decimals, position[0], decimals, position[1]);
  }
  if (space->axes > 2)
    g_string_append_printf (text, ",%.*f", decimals, position[2]);
  return g_string_free (text, FALSE);
}

char *
word_chain (const ActMap *map, const guint *indices, guint n)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < n; i++)
    g_string_append_printf (text, "%s%u", i > 0 ? " > " : "", map->activities[indices[i]].id);
  return g_string_free (text, FALSE);
}

char *
word_contents (const ActMap *map)
{
  guint routes = 0, exits = 0;
  for (guint i = 0; i < map->n_routes; i++)
    routes += map->routes[i].id != ACT_NO_ID;
  for (guint i = 0; i < map->n_zones; i++)
    exits += map->zones[i].is_exit != FALSE;
  guint entries = map->n_zones - exits;

  return g_strdup_printf ("%u %s, %u %s, %u %s and %u %s from %" G_GUINT64_FORMAT " %s",
                          map->n_activities, map->n_activities == 1 ? "activity" : "activities",
                          routes, routes == 1 ? "route" : "routes", entries,
                          entries == 1 ? "entry" : "entries", exits, exits == 1 ? "exit" : "exits",
                          map->tracks, map->tracks == 1 ? "track" : "tracks");
}
