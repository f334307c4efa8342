#include "tests/vision/studio.h"
#include <math.h>

#define PARKED 180

typedef struct {
  Studio studio;
  ActMotionDetector *motion;
  GArray *found;
  Score score;
  guint64 ids; /* the highest given */
} Set;

static Set
set_new (int width, int height, double noise, double parked)
{
  return (Set){ studio_new (width, height, noise), act_motion_detector_new (0, parked),
                g_array_new (FALSE, FALSE, sizeof (ActDetection)) };
}

static void
set_clear (Set *self)
{
  studio_clear (&self->studio);
  act_motion_detector_free (self->motion);
  g_array_unref (self->found);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Set, set_clear)

static void
shoot (Set *self, double t, const ActDetection *actors, guint n)
{
  ActImage image = studio_render (&self->studio, actors, n);

  act_motion_detector_step (self->motion, llround (t * 1e9), &image,
                            g_array_set_size (self->found, 0));
  score_add (&self->score, (ActBox){ 0, 0, (float) image.width, (float) image.height }, actors, n,
             self->found);
  for (guint i = 0; i < self->found->len; i++)
    self->ids = MAX (self->ids, g_array_index (self->found, ActDetection, i).id);
}

static ActDetection
actor_at (guint id, double x, double y, double width, double height)
{
  return (ActDetection){
    { (float) (x - width / 2), (float) (y - height), (float) width, (float) height }, .id = id
  };
}

typedef enum {
  STEADY,
  DUSK,
  SWITCHED,
  SUNNY
} Light;

typedef struct {
  const char *name;
  int width, height;
  double fps, noise;
  double actor_width, actor_height, crossing; /* pixels, and seconds to cross the view */
  Light light;
  gboolean pole;
  gboolean dense; /* several come into view overlapping, and cannot be told apart at first */
} Street;

static const Street STREETS[] = {
  { "people", 384, 288, 10, 2, 14, 38, 12 },
  { "small", 384, 288, 15, 2, 5, 12, 20 },
  { "large", 640, 360, 25, 2, 36, 90, 7 },
  { "dense", 320, 240, 25, 2, 36, 90, 7, .dense = TRUE },
  { "cars", 640, 360, 30, 2, 70, 30, 3 },
  { "slow-camera", 384, 288, 4, 2, 14, 38, 12 },
  { "fast-camera", 320, 240, 60, 2, 14, 38, 6 },
  { "noisy", 384, 288, 10, 12, 14, 38, 12 },
  { "clean", 384, 288, 10, 0, 14, 38, 12 },
  { "dusk", 384, 288, 10, 3, 14, 38, 12, DUSK },
  { "switched", 384, 288, 10, 3, 14, 38, 12, SWITCHED },
  { "sunny", 384, 288, 10, 2, 14, 38, 12, SUNNY },
  { "pole", 384, 288, 10, 2, 14, 38, 12, .pole = TRUE },
  { "cars-and-pole", 640, 360, 15, 4, 70, 30, 5, SUNNY, TRUE },
};

/* Twelve actors cross the view both ways on slanting lines, so that many meet. */
static void
test_street (gconstpointer data)
{
  const Street *street = data;
  g_auto (Set) set = set_new (street->width, street->height, street->noise, PARKED);
  ActDetection actors[12];
  double duration = 3.2 * street->crossing, span = street->width + street->actor_width;

  set.studio.sunny = street->light == SUNNY;
  if (street->pole)
    set.studio.pole = (ActBox){ 0.4F * (float) street->width, 0, 12, (float) street->height };
  for (int frame = 0; frame < duration * street->fps; frame++) {
    double t = frame / street->fps;
    for (guint i = 0; i < G_N_ELEMENTS (actors); i++) {
      double done = (t / street->crossing - 0.05 - 0.17 * i) * (1 + 0.1 * sin (i));
      double y = street->height * (0.68 + 0.27 * sin (2.4 * i + done * cos (i)));
      actors[i] = actor_at (i, (i % 2 ? 1 - done : done) * span - street->actor_width / 2, y,
                            street->actor_width, street->actor_height);
    }
    set.studio.light = street->light == DUSK                          ? 1.1 - 0.7 * t / duration
                       : street->light == SWITCHED && fmod (t, 8) > 4 ? 0.65
                                                                      : 1;
    shoot (&set, t, actors, G_N_ELEMENTS (actors));
  }
  g_test_message ("IDF1 %.3f with %" G_GUINT64_FORMAT " ids", score_get_idf1 (&set.score), set.ids);
  g_assert_cmpfloat (score_get_idf1 (&set.score), >, street->dense ? 0.7 : 0.8);
}

/* Two cars queue for @wait seconds while the light changes, and drive on. */
static void
queue (Set *set, double wait)
{
  for (int frame = 0; frame < (wait + 12) * 5; frame++) {
    double t = frame / 5.0;
    ActDetection cars[2];
    for (guint i = 0; i < 2; i++) {
      double x = MIN (30 * t - 30 - 70 * i, 110 - 42.0 * i) + 30 * MAX (t - wait - 5 - i, 0);
      cars[i] = actor_at (i, x, 70, 40, 20);
    }
    set->studio.light = 1 - 0.3 * t / wait;
    shoot (set, t, cars, 2);
  }
}

static void
test_cars_wait_at_a_light (void)
{
  g_auto (Set) set = set_new (160, 120, 3, PARKED);

  queue (&set, 120);
  g_assert_cmpuint (set.ids, ==, 2);
  g_assert_cmpfloat (score_get_idf1 (&set.score), >, 0.98);
}

static void
test_parked_car_becomes_background (void)
{
  g_auto (Set) set = set_new (160, 120, 3, 10);

  for (int frame = 0; frame < 400; frame++) {
    double t = frame / 10.0;
    ActDetection car = actor_at (0, MIN (30 * t - 30, 60) + 30 * MAX (t - 30, 0), 70, 40, 20);
    shoot (&set, t, &car, 1);
    if (frame == 100 || frame == 200 || frame == 330)
      g_assert_cmpuint (set.found->len, ==, frame != 200);
  }
  g_assert_cmpuint (set.found->len, ==, 0);
  g_assert_cmpuint (set.ids, ==, 2);
}

static void
test_nothing_moves (void)
{
  g_auto (Set) set = set_new (160, 120, 10, PARKED);

  for (int frame = 0; frame < 300; frame++) {
    ActDetection screen = actor_at (frame % 7, 80, 60, 30, 20);
    set.studio.light = frame % 50 < 25 ? 1 : 0.3 + frame / 200.0;
    shoot (&set, frame / 10.0, &screen, 1);
  }
  g_assert_cmpuint (set.ids, ==, 0);
}

static void
test_any_size_of_image (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 1, 50 }, { 3, 2 }, { 2001, 67 } };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_auto (Set) set = set_new (sizes[i][0], sizes[i][1], 60, PARKED);
    for (int frame = 0; frame < 10; frame++) {
      ActDetection actor = actor_at (0, 0, 2 * frame, 4, 9);
      shoot (&set, frame, &actor, 1);
    }
    g_assert_cmpuint (set.ids, <=, 1);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (STREETS); i++) {
    g_autofree char *path = g_strconcat ("/motion/street/", STREETS[i].name, NULL);
    g_test_add_data_func (path, &STREETS[i], test_street);
  }
  g_test_add_func ("/motion/cars-wait-at-a-light", test_cars_wait_at_a_light);
  g_test_add_func ("/motion/parked-car-becomes-background", test_parked_car_becomes_background);
  g_test_add_func ("/motion/nothing-moves", test_nothing_moves);
  g_test_add_func ("/motion/any-size-of-image", test_any_size_of_image);
  return g_test_run ();
}
