/* The truth behind the scene "uav-grid", for tests to hold a learned graph against. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Nodes are numbered by rows from the top left, with y upwards:
 *
 *   0 > 1 > 2
 *       v   v
 *   3 < 4 < 5
 *   ^   v   v
 *   6 < 7 < 8
 */
#define ACT_UAV_ENTRY 0
#define ACT_UAV_EXIT 3
#define ACT_UAV_N_EDGES 11

typedef struct {
  guint from, to;
  double odds; /* of taking this edge from `from` */
} ActUavEdge;

extern const ActUavEdge act_uav_edges[ACT_UAV_N_EDGES];

/* In metres; the grid spans 0 to 4 on both axes. */
void act_uav_node_position (guint node, double position[2]);

G_END_DECLS
