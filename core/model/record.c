#include "core/model/record.h"

guint
act_record_last (const GArray *record, guint back)
{
  return back < record->len ? g_array_index (record, guint, record->len - 1 - back) : ACT_NO_ID;
}

static const ActMapTransition *
transitions_of (const ActMap *map, guint id, guint *n)
{
  int index = act_map_find_activity (map, id);
  *n = 0;
  return index < 0 ? NULL : act_map_transitions_from (map, index, n);
}

static gboolean
leads_to (const ActMap *map, guint from, guint to)
{
  guint n;
  const ActMapTransition *out = transitions_of (map, from, &n);
  while (n-- > 0)
    if (map->activities[out[n].to].id == to)
      return TRUE;
  return FALSE;
}

/* The likeliest activity that is a link from @from to @to, and shorter than both. */
static guint
find_link (const ActMap *map, guint from, guint to)
{
  guint n, best = ACT_NO_ID;
  double evidence = 0;
  const ActMapTransition *out = transitions_of (map, from, &n);
  while (n-- > 0) {
    const ActMapActivity *link = &map->activities[out[n].to];
    if (out[n].evidence > evidence && link->line.length < map->activities[out[n].from].line.length
        && leads_to (map, link->id, to)) {
      evidence = out[n].evidence;
      best = link->id;
    }
  }
  return best;
}

void
act_record_extend (GArray *record, const ActMap *map, guint id)
{
  guint last = act_record_last (record, 0), before = act_record_last (record, 1);
  if (!leads_to (map, last, id)) {
    guint link = find_link (map, last, id);
    if (leads_to (map, before, last) && leads_to (map, before, id))
      g_array_set_size (record, record->len - 1);
    else if (link != ACT_NO_ID)
      g_array_append_val (record, link);
  }
  g_array_append_val (record, id);
  if (record->len > ACT_MAX_RECORD)
    g_array_remove_range (record, 0, record->len - ACT_MAX_RECORD);
}

ActRanking
act_record_previous (const GArray *record, const ActMap *map)
{
  guint id = act_record_last (record, 0), before = act_record_last (record, 1);
  if (leads_to (map, before, id))
    return (ActRanking){ .n = 1, .items = { { .id = before, .p = 1 } } };

  ActRanking previous = { 0 };
  int index = act_map_find_activity (map, id);
  for (const ActMapTransition *in = map->transitions; in < map->transitions + map->n_transitions;
       in++)
    if ((int) in->to == index)
      act_ranking_add (&previous, map->activities[in->from].id,
                       in->evidence / map->activities[index].evidence, 0);
  return previous;
}
