/* Small scenes of straight roads, learned by a pipeline and edited with act-model. */
#pragma once
#include "core/model/learner.h"
#include "tests/support/spawn.h"

/* From (x0, y0) to (x1, y1). */
typedef struct {
  double x0, y0, x1, y1;
} Road;

#define ROADS(...) (const Road[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const Road[]){ __VA_ARGS__ }))

/* The model file of the test. */
#define MODEL act_test_path ("roads.actmodel")

/* Has a new pipeline learn so many @rounds, each of one track on every road, which strays from it
 * by up to 4. @method may be %NULL. Returns: its events of type model and track-end */
const char *drive (const char *method, guint rounds, const Road *roads, guint n);

/* Returns: the map in the model file, until the next call */
const ActMap *load_map (void);

/* Each finds the first that passes within 8 of the middle of @road, going its way, or %NULL. */
const ActMapRoute *route_on (const ActMap *map, Road road);
const ActMapActivity *activity_on (const ActMap *map, Road road);

/* Returns: @id as text, for good */
const char *word (guint id);

/* Returns: the last track-end among @events */
JsonObject *last_ending (const char *events);

/* Adds a @test that takes the method, for each of them. */
void add_for_each_method (const char *path, GTestDataFunc test);
