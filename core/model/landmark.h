/* Where an activity, route or zone lies, so that it is known again under another id. */
#pragma once
#include "core/model/map.h"
#include "core/track/event.h"
G_BEGIN_DECLS

#define ACT_LANDMARK_POINTS 32

typedef struct {
  ActPart part;
  gboolean is_exit; /* of a zone */
  guint n;          /* 1 for a zone; 0 for nowhere */
  double length;
  double points[ACT_LANDMARK_POINTS][ACT_MAX_AXES + 1]; /* a position, then the width or radius */
  gboolean is_vague; /* too few tracks have taken the activity to say just where it is */
} ActLandmark;

/* The length of the array of @part in @map, and the id at an @index of that. */
guint act_map_count (const ActMap *map, ActPart part);
guint act_map_id_at (const ActMap *map, ActPart part, guint index);

/* Returns: the first index of @id, or -1 */
int act_map_find (const ActMap *map, ActPart part, guint id);

ActLandmark act_landmark_make (const ActMap *map, ActPart part, guint index);

/* Returns: how well the part at @index of @map lies at @self, up to 1; 0 if it lies elsewhere */
double act_landmark_match (const ActLandmark *self, const ActMap *map, guint index);

void act_landmark_write (const ActLandmark *self, ActJsonWriter *json, const char *key);
ActLandmark act_landmark_read (ActJsonReader *json, JsonObject *object, ActPart part);

G_END_DECLS
