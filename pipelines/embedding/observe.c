/* Pushes observations with covariances, receives events and asks the model what it has learned. */
#include "elements/embed/scene.h"
#include <stdio.h>

#define PIPELINE                                                                                   \
  "actlearn ! actclassify constraints=\"north = P(y > 50)\" "                                      \
  "! actreason rules=\"alert turned = north >= 0.9\" ! actenc types=alert"
#define TRACKS 40
#define STEPS 40
#define STRIDE 5.0

static void
print_event (GstActScene *scene, const char *type, const char *json)
{
  puts (json);
}

/* Objects go east, one after another, and every fourth turns north half way. */
static gboolean
push_track (GstActScene *scene, int track, GError **error)
{
  static const double COV[] = { 0.25, 0.1, 0.1, 0.25 };
  g_autofree char *id = g_strdup_printf ("car-%d", track);
  double offset = (track % 5 - 2) / 2.0;

  for (int step = 0; step <= STEPS; step++) {
    int north = track % 4 == 3 ? MAX (step - STEPS / 2, 0) : 0;
    double position[] = { STRIDE * (step - north) - offset, STRIDE * north + offset };
    if (!gst_act_scene_observe (scene, 60.0 * track + step, id, "car", position, 2, COV, 4, error))
      return FALSE;
  }
  return TRUE;
}

static void
print_routes (GstActModel *model)
{
  g_autoptr (GArray) routes = gst_act_model_get_routes (model);
  for (guint i = 0; i < routes->len; i++) {
    guint route = g_array_index (routes, guint, i);
    g_autoptr (GArray) chain = gst_act_model_get_route_chain (model, route);
    double p;
    g_array_unref (gst_act_model_find_path (model, g_array_index (chain, guint, 0),
                                            g_array_index (chain, guint, chain->len - 1), &p));
    printf ("route %u: %.0f tracks, probability %.2f\n", route,
            gst_act_model_get_route_evidence (model, route), p);
  }
}

static gboolean
run (GError **error)
{
  g_autoptr (GstActScene) scene = gst_act_scene_new (PIPELINE, 2, error);
  if (!scene)
    return FALSE;
  g_signal_connect (scene, "event", G_CALLBACK (print_event), NULL);
  for (int track = 0; track < TRACKS; track++) {
    if (!push_track (scene, track, error))
      return FALSE;
  }
  if (!gst_act_scene_finish (scene, error))
    return FALSE;

  g_autoptr (GstActModel) model = gst_act_scene_get_model (scene);
  print_routes (model);
  return TRUE;
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  if (!run (&error))
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
