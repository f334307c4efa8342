#include "core/model/kinship.h"
#include <math.h>
#include <string.h>

/* An activity is kin to another if it is recognised along this share of it. Less is what a
 * recognition takes to change at either end. */
#define KIN_SHARE 0.3

/* One model's map, shown to another model as if its lines were tracks. */
typedef struct {
  const ActMap *map;
  const ActSpace *space;
  ActModel *judge;
  gboolean map_is_old;
  GArray *kin;
} Hearing;

GArray *
act_kinship_list (const ActMap *map, ActPart part)
{
  GArray *labels = g_array_new (FALSE, FALSE, sizeof (ActLabel));
  guint n[ACT_N_PARTS] = { map->n_activities, map->n_routes, map->n_zones };
  for (guint i = 0; i < n[part]; i++) {
    ActLabel label = { 0 };
    if (part == ACT_PART_ACTIVITY)
      label = (ActLabel){ map->activities[i].id, map->activities[i].name };
    else if (part == ACT_PART_ROUTE)
      label = (ActLabel){ map->routes[i].id, map->routes[i].name };
    else
      label = (ActLabel){ map->zones[i].id, map->zones[i].name };
    if (label.id != ACT_NO_ID)
      g_array_append_val (labels, label);
  }
  return labels;
}

static void
relate (const Hearing *hearing, ActLabel shown, ActLabel recognised)
{
  ActKin pair = hearing->map_is_old ? (ActKin){ shown, recognised } : (ActKin){ recognised, shown };
  if (shown.id == ACT_NO_ID || recognised.id == ACT_NO_ID)
    return;
  for (guint i = 0; i < hearing->kin->len; i++) {
    const ActKin *known = &g_array_index (hearing->kin, ActKin, i);
    if (known->old.id == pair.old.id && known->heir.id == pair.heir.id)
      return;
  }
  g_array_append_val (hearing->kin, pair);
}

/* Returns: (transfer full): the usual track along @line, in the judge's space */
static ActPath *
travel (const Hearing *hearing, const ActMapLine *line)
{
  const ActSpace *space = act_model_get_space (hearing->judge);
  ActPath *path = act_path_new (line->n, space->axes, space->n_fields);
  path->noise = hearing->map->noise * act_space_get_mean_stretch (space, hearing->space);
  path->period = hearing->map->period;
  for (guint i = 0; i < line->n; i++) {
    ActSample *sample = &path->samples[i];
    sample->t = i > 0 ? MAX (line->points[i].time, sample[-1].t + 1e-3 * path->period) : 0;
    memcpy (sample->position, line->points[i].position, sizeof sample->position);
    act_space_convert (space, hearing->space, sample->position);
  }
  for (guint i = 0; i < line->n * space->n_fields; i++)
    path->fields[i] = NAN;
  return path;
}

static void
hear_activity (const Hearing *hearing, const ActMapActivity *activity)
{
  g_autoptr (ActPath) path = travel (hearing, &activity->line);
  g_autofree ActFollower *follower = act_model_follow (hearing->judge);
  ActRanking shares = { 0 };
  for (guint i = 0; i < path->n; i++) {
    ActSighting sighting = act_sighting_of_path (path, i);
    ActRecognition seen;
    ActSurprise surprise;
    act_model_observe (hearing->judge, follower, &sighting, &seen, &surprise);
    for (guint k = 0; k < seen.activities.n; k++)
      act_ranking_add (&shares, seen.activities.items[k].id,
                       (double) seen.activities.items[k].p / path->n, 0);
  }

  const ActMap *known = act_model_get_map (hearing->judge);
  for (guint k = 0; k < shares.n && shares.items[k].p >= KIN_SHARE; k++) {
    int index = act_map_find_activity (known, shares.items[k].id);
    if (index >= 0)
      relate (hearing, (ActLabel){ activity->id, activity->name },
              (ActLabel){ shares.items[k].id, known->activities[index].name });
  }
}

static void
hear_route (const Hearing *hearing, const ActMapRoute *route)
{
  if (route->line.n == 0)
    return;
  g_autoptr (ActPath) path = travel (hearing, &route->line);
  ActJourney journey = act_model_conclude (hearing->judge, path);
  relate (hearing, (ActLabel){ route->id, route->name }, (ActLabel){ journey.route, journey.name });
}

/* A zone is kin to the nearest of its kind that comes within twice their radii. */
static void
hear_zone (const Hearing *hearing, ActMapZone zone)
{
  const ActSpace *space = act_model_get_space (hearing->judge);
  const ActMap *known = act_model_get_map (hearing->judge);
  act_space_convert (space, hearing->space, zone.centre);
  zone.radius *= act_space_get_mean_stretch (space, hearing->space);

  ActLabel nearest = { 0 };
  double least = INFINITY;
  for (guint i = 0; i < known->n_zones; i++) {
    const ActMapZone *other = &known->zones[i];
    double distance = act_distance (zone.centre, other->centre);
    if (other->is_exit == zone.is_exit && distance < least
        && distance <= 2 * (zone.radius + other->radius)) {
      least = distance;
      nearest = (ActLabel){ other->id, other->name };
    }
  }
  relate (hearing, (ActLabel){ zone.id, zone.name }, nearest);
}

static void
hear (ActModel *shown, ActModel *judge, gboolean shown_is_old, ActPart part, GArray *kin)
{
  const ActMap *map = act_model_get_map (shown);
  Hearing hearing = { map, act_model_get_space (shown), judge, shown_is_old, kin };
  const ActSpace *space = act_model_get_space (judge);
  if (!space || !hearing.space || !act_space_accepts (space, hearing.space, NULL))
    return;
  for (guint i = 0; part == ACT_PART_ACTIVITY && i < map->n_activities; i++)
    hear_activity (&hearing, &map->activities[i]);
  for (guint i = 0; part == ACT_PART_ROUTE && i < map->n_routes; i++)
    hear_route (&hearing, &map->routes[i]);
  for (guint i = 0; part == ACT_PART_ZONE && i < map->n_zones; i++)
    hear_zone (&hearing, map->zones[i]);
}

GArray *
act_kinship_find (ActModel *old, ActModel *heir, ActPart part)
{
  GArray *kin = g_array_new (FALSE, FALSE, sizeof (ActKin));
  hear (old, heir, TRUE, part, kin);
  hear (heir, old, FALSE, part, kin);
  return kin;
}

static void
announce_heirs (const GArray *kin, ActPart part, guint old_id, GArray *events)
{
  g_autoptr (GArray) heirs = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < kin->len; i++)
    if (g_array_index (kin, ActKin, i).old.id == old_id)
      g_array_append_val (heirs, g_array_index (kin, ActKin, i).heir.id);
  act_events_add_change (events, ACT_CHANGE_SWAPPED, part, &old_id, 1, (guint *) heirs->data,
                         heirs->len);
}

static gboolean
has_forebear (const GArray *kin, guint new_id)
{
  for (guint i = 0; i < kin->len; i++)
    if (g_array_index (kin, ActKin, i).heir.id == new_id)
      return TRUE;
  return FALSE;
}

static void
announce_part (ActModel *old, ActModel *heir, ActPart part, GArray *events)
{
  g_autoptr (GArray) kin = act_kinship_find (old, heir, part);
  g_autoptr (GArray) olds = act_kinship_list (act_model_get_map (old), part);
  for (guint i = 0; i < olds->len; i++)
    announce_heirs (kin, part, g_array_index (olds, ActLabel, i).id, events);

  g_autoptr (GArray) news = act_kinship_list (act_model_get_map (heir), part);
  g_autoptr (GArray) orphans = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < news->len; i++)
    if (!has_forebear (kin, g_array_index (news, ActLabel, i).id))
      g_array_append_val (orphans, g_array_index (news, ActLabel, i).id);
  if (orphans->len > 0)
    act_events_add_change (events, ACT_CHANGE_SWAPPED, part, NULL, 0, (guint *) orphans->data,
                           orphans->len);
}

void
act_kinship_announce (ActModel *old, ActModel *heir, ActFrame *frame)
{
  g_autoptr (GArray) events = act_events_new ();
  for (ActPart part = 0; part < ACT_N_PARTS; part++)
    announce_part (old, heir, part, events);
  if (events->len == 0)
    act_events_add_change (events, ACT_CHANGE_SWAPPED, ACT_PART_ROUTE, NULL, 0, NULL, 0);

  for (guint i = 0; i < events->len; i++) {
    ActEvent *event = &g_array_index (events, ActEvent, i);
    act_frame_insert_event (frame, (int) i, ACT_EVENT_MODEL, frame->time, NULL, NULL)->model =
        event->model;
    *event = (ActEvent){ 0 };
  }
}
