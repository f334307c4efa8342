#include "tools/model/words.h"
#include "core/base/error.h"
#include "core/export/digest.h"
#include "core/model/kinship.h"
#include "core/model/landmark.h"
#include <math.h>

#define MAX_DECIMALS 15

gboolean
has_id (const GArray *ids, guint id)
{
  for (guint i = 0; i < ids->len; i++)
    if (g_array_index (ids, guint, i) == id)
      return TRUE;
  return FALSE;
}

GArray *
read_ids (const ActMap *map, ActPart part, char **words, guint n, GError **error)
{
  g_autoptr (GArray) labels = act_kinship_list (map, part);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));
  for (char **word = words; word < words + n; word++) {
    guint64 id = ACT_NO_ID;
    g_ascii_string_to_unsigned (*word, 10, 1, G_MAXUINT, &id, NULL);
    gboolean is_id = act_map_find (map, part, id) >= 0, found = FALSE;
    for (guint i = 0; i < labels->len; i++) {
      const ActLabel *label = &g_array_index (labels, ActLabel, i);
      gboolean fits = is_id ? label->id == id : g_strcmp0 (label->name, *word) == 0;
      if (fits && !has_id (ids, label->id))
        g_array_append_val (ids, label->id);
      found |= fits;
    }
    if (!found) {
      act_refuse (error, "there is no %s \"%s\"; act-model show lists their ids",
                  act_part_get_noun (part), *word);
      return NULL;
    }
  }
  return g_steal_pointer (&ids);
}

gboolean
read_activity (const ActMap *map, char *text, guint *index, GError **error)
{
  g_autoptr (GArray) ids = read_ids (map, ACT_PART_ACTIVITY, &text, 1, error);
  if (!ids)
    return FALSE;
  *index = act_map_find_activity (map, g_array_index (ids, guint, 0));
  return ids->len == 1
         || act_refuse (
             error, "there is more than one activity \"%s\"; act-model show lists their ids", text);
}

char *
word_part (const ActMap *map, ActPart part, guint id)
{
  const char *noun = act_part_get_noun (part);
  if (part == ACT_PART_ZONE)
    noun = act_map_find_zone (map, id)->is_exit ? "exit" : "entry";
  return g_strdup_printf ("%s %u", noun, id);
}

void
report_changes (GString *report, const GArray *events, ActChange change)
{
  gboolean created = change == ACT_CHANGE_CREATED;
  for (guint i = 0; i < events->len; i++) {
    const ActEvent *event = &g_array_index (events, ActEvent, i);
    const GArray *ids = created ? event->model.new_ids : event->model.old_ids;
    for (guint k = 0; event->model.change == change && k < ids->len; k++)
      g_string_append_printf (report, "%s %s %u\n", created ? "added" : "removed",
                              act_part_get_noun (event->model.of), g_array_index (ids, guint, k));
  }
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
  g_autoptr (GArray) distinct = act_digest_routes (map);
  guint routes = distinct->len, exits = 0;
  for (guint i = 0; i < map->n_zones; i++)
    exits += map->zones[i].is_exit != FALSE;
  guint entries = map->n_zones - exits;

  return g_strdup_printf ("%u %s, %u %s, %u %s and %u %s from %" G_GUINT64_FORMAT " %s",
                          map->n_activities, map->n_activities == 1 ? "activity" : "activities",
                          routes, routes == 1 ? "route" : "routes", entries,
                          entries == 1 ? "entry" : "entries", exits, exits == 1 ? "exit" : "exits",
                          map->tracks, map->tracks == 1 ? "track" : "tracks");
}
