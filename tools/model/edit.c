/* The commands name, remove and merge. */
#include "core/base/error.h"
#include "core/model/landmark.h"
#include "tools/model/arms.h"
#include "tools/model/words.h"

/* A zone is shown as an entry or an exit, so it may be called that. */
static gboolean
read_part (const char *word, const char *others, ActPart *part, GError **error)
{
  if (g_str_equal (word, "entry") || g_str_equal (word, "exit"))
    word = act_part_get_noun (ACT_PART_ZONE);
  for (*part = 0; *part <= ACT_PART_ZONE; ++*part)
    if (g_str_equal (word, act_part_get_noun (*part)))
      return TRUE;
  return misuse (error, "expected %sactivity, route or zone after the model, not \"%s\"", others,
                 word);
}

/* Naming */

static void
report_name (const Request *request, const char *what, const char *name)
{
  g_string_append_printf (request->report, *name ? "%s is now \"%s\"\n" : "%s has no name now%s\n",
                          what, name);
}

static gboolean
name_one (const Request *request, ActPart part, guint id, const char *name, GError **error)
{
  g_autofree char *what = word_part (request->map, part, id);
  report_name (request, what, name);
  return act_learner_name (request->learner, part, id, name, error);
}

/* @words are an id and a name. */
static gboolean
name_parts (const Request *request, ActPart part, gboolean is_arm, char **words, GError **error)
{
  g_autoptr (GArray) ids = part == ACT_PART_ZONE ? read_zones (request, words[0], error)
                                                 : read_ids (request->map, part, words, 1, error);
  for (guint i = 0; ids && i < ids->len; i++) {
    guint id = g_array_index (ids, guint, i);
    const ActMapZone *partner =
        is_arm ? find_partner (request->map, act_map_find_zone (request->map, id)) : NULL;
    if (!name_one (request, part, id, words[1], error)
        || (partner && !has_id (ids, partner->id)
            && !name_one (request, part, partner->id, words[1], error)))
      return FALSE;
  }
  return ids != NULL;
}

/* Returns: (transfer full) (nullable): the entries or exits that @word stands for. Either end of an
 * arm stands for the arm. */
static GArray *
read_ends (const Request *request, char *word, gboolean is_exit, GError **error)
{
  const ActMap *map = request->map;
  g_autoptr (GArray) ids = read_zones (request, word, error);
  if (!ids)
    return NULL;
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < ids->len; i++) {
    const ActMapZone *zone = act_map_find_zone (map, g_array_index (ids, guint, i));
    if (!zone->is_exit != !is_exit)
      zone = ids->len == 1 ? find_partner (map, zone) : NULL;
    if (zone)
      g_array_append_val (ends, zone->id);
  }
  if (ends->len == 0)
    act_refuse (error, "zone %s is no %s", word, is_exit ? "exit" : "entry");
  return ends->len > 0 ? g_steal_pointer (&ends) : NULL;
}

static void
report_movement (const Request *request, guint entry, guint exit, const char *name)
{
  const ActMap *map = request->map;
  gboolean is_taken = FALSE;
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++)
    is_taken |= route->entry == entry && route->exit == exit;
  g_autofree char *what = g_strdup_printf ("the movement from entry %u to exit %u%s", entry, exit,
                                           is_taken ? "" : ", which no route takes yet,");
  report_name (request, what, name);
}

/* @words are two zones and a name. */
static gboolean
name_movements (const Request *request, char **words, GError **error)
{
  g_autoptr (GArray) entries = read_ends (request, words[0], FALSE, error);
  g_autoptr (GArray) exits = entries ? read_ends (request, words[1], TRUE, error) : NULL;
  for (guint i = 0; exits && i < entries->len * exits->len; i++) {
    guint entry = g_array_index (entries, guint, i / exits->len);
    guint exit = g_array_index (exits, guint, i % exits->len);
    if (!act_learner_name_movement (request->learner, entry, exit, words[2], error))
      return FALSE;
    report_movement (request, entry, exit, words[2]);
  }
  return exits != NULL;
}

static gboolean
name (const Request *request, GError **error)
{
  const char *kind = request->arguments[0];
  gboolean is_arm = g_str_equal (kind, "arm"), is_movement = g_str_equal (kind, "movement");
  guint step = is_movement ? 3 : 2;
  ActPart part = ACT_PART_ZONE;
  if (!is_arm && !is_movement && !read_part (kind, "arm, movement, ", &part, error))
    return FALSE;
  if ((request->n_arguments - 1) % step != 0)
    return misuse (error, "each %s needs %s; put a name with spaces in quotes", kind,
                   is_movement ? "FROM TO NAME" : "ID NAME");

  for (char **words = request->arguments + 1; *words; words += step)
    if (is_movement ? !name_movements (request, words, error)
                    : !name_parts (request, part, is_arm, words, error))
      return FALSE;
  return TRUE;
}

/* Removing and merging */

/* Returns: (transfer full) (nullable) (element-type guint): the ids after KIND, which is @part */
static GArray *
read_targets (const Request *request, ActPart *part, GError **error)
{
  if (!read_part (request->arguments[0], "", part, error))
    return NULL;
  return read_ids (request->map, *part, request->arguments + 1, request->n_arguments - 1, error);
}

static gboolean
remove_parts (const Request *request, GError **error)
{
  ActPart part = ACT_PART_ROUTE;
  g_autoptr (GArray) events = act_events_new ();
  g_autoptr (GArray) ids = read_targets (request, &part, error);
  if (!ids
      || !act_learner_remove (request->learner, part, (guint *) ids->data, ids->len, events, error))
    return FALSE;
  report_changes (request->report, events, ACT_CHANGE_FORGOTTEN);
  return TRUE;
}

/* Returns: the activity of @after that lies best on all the @ids of @before, or %ACT_NO_ID */
static guint
find_union (const ActMap *before, const GArray *ids, const ActMap *after)
{
  guint found = ACT_NO_ID;
  double best = 0;
  for (guint a = 0; a < after->n_activities; a++) {
    double match = 1;
    for (guint i = 0; i < ids->len && match > 0; i++) {
      ActLandmark landmark = act_landmark_make (
          before, ACT_PART_ACTIVITY, act_map_find_activity (before, g_array_index (ids, guint, i)));
      match *= act_landmark_match (&landmark, after, a);
    }
    found = match > best ? after->activities[a].id : found;
    best = MAX (best, match);
  }
  return found;
}

/* A method tells of activities as it does while it learns, so what became of them is looked up. */
static gboolean
merge_parts (const Request *request, GError **error)
{
  ActPart part = ACT_PART_ROUTE;
  g_autoptr (GArray) events = act_events_new ();
  g_autoptr (GArray) ids = read_targets (request, &part, error);
  if (!ids
      || !act_learner_merge (request->learner, part, (guint *) ids->data, ids->len, events, error))
    return FALSE;

  g_autoptr (ActModel) after = act_learner_get_model (request->learner);
  guint id = part == ACT_PART_ACTIVITY ? find_union (request->map, ids, act_model_get_map (after))
                                       : g_array_index (ids, guint, 0);
  if (id == ACT_NO_ID)
    return act_refuse (error, "too many ways part or meet along those for them to be one activity");
  g_string_append_printf (request->report, "merged into %s %u\n", act_part_get_noun (part), id);
  return TRUE;
}

const Command name_command = {
  .name = "name",
  .arguments = "MODEL KIND ID NAME...",
  .n_arguments = 3,
  .takes_more = TRUE,
  .access = EDITS,
  .summary = "Name arms, movements, routes, zones or activities",
  .details = "KIND is one of these, and any number of them may follow it:\n"
             "  arm ZONE NAME           An entry and the exit beside it\n"
             "  movement FROM TO NAME   All that goes from one zone or arm to another\n"
             "  route, zone or activity ID NAME\n"
             "A zone may also be given by a point near it, or by a side such as north.\n"
             "A name changes nothing that is learned. The name \"\" takes it away.",
  .examples = "  act-model name junction.actmodel arm north North east East\n"
              "  act-model name junction.actmodel movement North East \"North, left turn\"\n",
  .run = name,
};

const Command remove_command = {
  .name = "remove",
  .arguments = "MODEL KIND ID...",
  .n_arguments = 2,
  .takes_more = TRUE,
  .access = EDITS,
  .summary = "Forget routes, or all that use an activity or zone",
  .details = "KIND is route, activity or zone. Only new tracks can teach them again.",
  .examples = "  act-model remove junction.actmodel route 7 12\n",
  .run = remove_parts,
};

const Command merge_command = {
  .name = "merge",
  .arguments = "MODEL KIND ID ID...",
  .n_arguments = 2,
  .takes_more = TRUE,
  .access = EDITS,
  .summary = "Make one of several routes, zones or activities",
  .details = "KIND is route, zone or activity. Routes and zones keep the first id.\n"
             "Activities must run side by side, as lanes do.",
  .examples = "  act-model merge junction.actmodel route 4 5\n",
  .run = merge_parts,
};
