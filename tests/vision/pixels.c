#include "core/math/random.h"
#include "core/vision/blobs.h"
#include "core/vision/lighting.h"

#define WIDTH 37
#define HEIGHT 11
#define CELLS (WIDTH * HEIGHT)

static double
plain_mean (const ActImage *image, int x0, int y0, int side)
{
  double sum = 0;

  for (int y = y0; y < y0 + side; y++)
    for (int x = x0; x < x0 + side; x++) {
      const guint8 *pixel = &image->data[y * image->stride + x * image->pixel_stride];
      sum += pixel[image->offsets[0]] + 2 * pixel[image->offsets[1]] + pixel[image->offsets[2]];
    }
  return sum / (4 * side * side);
}

static void
test_cells_are_means (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  float luma[CELLS];
  ActGrid grid = { WIDTH, HEIGHT, luma };

  for (int side = 1; side <= 5; side++)
    for (int bytes = 1; bytes <= 4; bytes++) {
      int stride = side * WIDTH * bytes + 5, size = stride * side * HEIGHT;
      g_autofree guint8 *data = g_malloc (size);
      for (int i = 0; i < size; i++)
        data[i] = g_rand_int (random);
      ActImage image = { data,   side * WIDTH, side * HEIGHT,
                         stride, bytes,        { bytes - 1, bytes / 2, 0 } };
      act_grid_sample (&grid, &image);
      for (int i = 0; i < CELLS; i++)
        g_assert_cmpfloat_with_epsilon (
            luma[i], plain_mean (&image, i % WIDTH * side, i / WIDTH * side, side), 1e-4);
    }
}

static int
flood (guint8 *mask, int x, int y)
{
  if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || !mask[y * WIDTH + x])
    return 0;
  int area = 1;
  mask[y * WIDTH + x] = 0;
  for (int k = 0; k < 9; k++)
    area += flood (mask, x + k % 3 - 1, y + k / 3 - 1);
  return area;
}

static void
test_blobs_are_those_of_a_flood_fill (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint8 mask[CELLS];

  for (int trial = 0; trial < 100; trial++) {
    for (int i = 0; i < CELLS; i++)
      mask[i] = g_rand_int_range (random, 0, 150) < trial;
    g_autoptr (GArray) blobs = act_blobs_find (&(ActGrid){ WIDTH, HEIGHT, .mask = mask }, 1);
    guint n = 0;
    for (int i = 0; i < CELLS; i++)
      if (mask[i]) {
        int area = flood (mask, i % WIDTH, i / WIDTH);
        g_assert_cmpint (g_array_index (blobs, ActBlob, n++).area, ==, area);
      }
    g_assert_cmpuint (blobs->len, ==, n);
  }
}

static void
test_lighting_is_found_past_objects (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  float ground[5000], luma[G_N_ELEMENTS (ground)];

  for (guint i = 0; i < G_N_ELEMENTS (ground); i++) {
    ground[i] = (float) g_rand_int_range (random, 30, 220);
    luma[i] = i % 20 == 0 ? 0 : (float) (0.8 * ground[i] + 10 + 2 * act_random_normal (random));
  }
  ActLighting lighting = act_lighting_estimate (luma, ground, G_N_ELEMENTS (ground));
  g_assert_cmpfloat_with_epsilon (lighting.gain, 0.8, 0.02);
  g_assert_cmpfloat_with_epsilon (lighting.offset, 10, 2.5);
  g_assert_cmpfloat_with_epsilon (lighting.noise, 2, 0.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pixels/cells-are-means", test_cells_are_means);
  g_test_add_func ("/pixels/blobs-are-those-of-a-flood-fill", test_blobs_are_those_of_a_flood_fill);
  g_test_add_func ("/pixels/lighting-is-found-past-objects", test_lighting_is_found_past_objects);
  return g_test_run ();
}
