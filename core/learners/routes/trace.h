/* What a sketch keeps of one track: always a few marks along it, and for some its whole path. */
#pragma once
#include "core/learners/routes/shape.h"
G_BEGIN_DECLS

#define ACT_MARKS 10
#define ACT_MARK_SPACING ((double) ACT_SHAPE_LAST / (ACT_MARKS - 1)) /* in steps of a shape */

/* The scales of a scene. */
typedef struct {
  guint axes;
  double origin[ACT_MAX_AXES], grid; /* of marks; `grid` is 0 until something has travelled */
  double lane;                       /* the usual deviation across a route, or 0 if unknown */
} ActScale;

typedef struct {
  guint64 serial; /* of the track, among all that were added */
  int level;      /* marks are rounded to the scene's grid times two to this power */
  gint64 marks[ACT_MARKS][ACT_MAX_AXES];
  ActPath *path;   /* compact; %NULL unless it is a member */
  ActShape *shape; /* of `path` */
} ActTrace;

ActTrace act_trace_make (guint64 serial, const ActShape *shape, const ActScale *scale);

/* Makes it a member, taking @compact. */
void act_trace_keep_path (ActTrace *self, ActPath *compact);
void act_trace_drop_path (ActTrace *self);

void act_trace_get_marks (const ActTrace *self, const ActScale *scale,
                          double marks[ACT_MARKS][ACT_MAX_AXES]);

G_END_DECLS
