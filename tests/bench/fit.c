/* Fitting a Gaussian process to one track, with its kernel and noise, beside scikit-learn. */
#include "core/math/gp.h"
#include "core/math/random.h"
#include "tests/bench/launch.h"

/* Debian's own, which has its python3-sklearn. */
#define PYTHON "/usr/bin/python3"
#define FILE_NAME "track.csv"

#define SECONDS 16
#define NOISE 0.1

/* Where both searches start. */
#define FIRST_VARIANCE 1000
#define FIRST_LENGTH 3
#define FIRST_NOISE 1

/* A fit is as good if it is within this many nats, and this factor on the held-out error. */
#define SAME_LIKELIHOOD 0.1
#define SAME_ERROR 1.01

typedef struct {
  double seconds, likelihood, error;
} Fit;

/* Even observations are fitted, and odd ones held out. */
typedef struct {
  guint n;
  GArray *times[2], *positions[2];
} Track;

static void
track_clear (Track *self)
{
  for (guint i = 0; i < 2; i++) {
    g_array_unref (self->times[i]);
    g_array_unref (self->positions[i]);
  }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Track, track_clear)

/* A car that turns a corner halfway, at 8 m/s on the straights. It is also written to the file. */
static Track
drive (guint n)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  Track self = { n };

  for (guint i = 0; i < 2; i++) {
    self.times[i] = g_array_new (FALSE, FALSE, sizeof (double));
    self.positions[i] = g_array_new (FALSE, FALSE, sizeof (double));
  }
  for (guint i = 0; i < 2 * n - 1; i++) {
    double t = SECONDS * (double) i / (2 * n - 2), late = t - SECONDS / 2.0;
    double position[2] = { -8 * log1p (exp (late)), -8 * log1p (exp (-late)) };

    for (guint a = 0; a < 2; a++)
      position[a] += NOISE * act_random_normal (random);
    g_array_append_val (self.times[i % 2], t);
    g_array_append_vals (self.positions[i % 2], position, 2);
    g_string_append_printf (text, "%.17g,%.17g,%.17g\n", t, position[0], position[1]);
  }
  g_assert_true (g_file_set_contents (FILE_NAME, text->str, -1, NULL));
  return self;
}

static double
held_out_error (const ActGp *gp, const Track *track)
{
  const double *seen = (const double *) track->positions[1]->data;
  double sum = 0, mean[2];

  for (gsize i = 0; i + 1 < track->n; i++) {
    act_gp_predict (gp, 1, &g_array_index (track->times[1], double, i), mean, NULL);
    sum += hypot (mean[0] - seen[2 * i], mean[1] - seen[2 * i + 1]);
  }
  return sum / (track->n - 1);
}

static Fit
fit_ours (const Track *track)
{
  g_autofree double *noise = g_new (double, track->n);
  ActKernel kernel = { ACT_KERNEL_ISOTROPIC, 1, FIRST_VARIANCE, &(double){ FIRST_LENGTH } };
  ActGpData data = { kernel,
                     track->n,
                     2,
                     (const double *) track->times[0]->data,
                     (const double *) track->positions[0]->data,
                     noise };
  Fit best = { INFINITY };

  for (guint i = 0; i < track->n; i++)
    noise[i] = FIRST_NOISE;
  for (guint run = 0; run < RUNS; run++) {
    g_autoptr (GError) error = NULL;
    double start = processor_seconds ();
    g_autoptr (ActGp) gp = act_gp_new_optimised (&data, &error);
    double seconds = fmin (best.seconds, processor_seconds () - start);

    require (error);
    best = (Fit){ seconds, act_gp_log_likelihood (gp, NULL), held_out_error (gp, track) };
  }
  return best;
}

/* Returns: whether scikit-learn ran */
static gboolean
fit_peer (Fit *fit)
{
  g_autofree char *command =
      g_strdup_printf (PYTHON " '%s/tests/bench/fit.py' " FILE_NAME " %d %d %d",
                       g_getenv ("G_TEST_SRCDIR"), FIRST_VARIANCE, FIRST_LENGTH, FIRST_NOISE);
  g_autofree char *out = NULL;
  int status = 0;

  if (!g_spawn_command_line_sync (command, &out, NULL, &status, NULL) || status != 0)
    return FALSE;

  char *rest = out;
  fit->seconds = g_ascii_strtod (rest, &rest);
  fit->likelihood = g_ascii_strtod (rest, &rest);
  fit->error = g_ascii_strtod (rest, &rest);
  return TRUE;
}

static void
compare (guint n, double times_faster)
{
  g_auto (Track) track = drive (n);
  Fit ours = fit_ours (&track), peer;

  report ((Figure){ 1e3 * ours.seconds, "ms" }, "Fitting a process to %u points", n);
  if (!fit_peer (&peer)) {
    report_skipped ("The same beside scikit-learn", "it needs python3-sklearn");
    return;
  }
  report ((Figure){ 1 / ours.seconds, "a second", 1 / peer.seconds, "scikit-learn",
                    .least = times_faster },
          "Fits to %u points", n);
  report ((Figure){ peer.likelihood - ours.likelihood, "nats", .most = SAME_LIKELIHOOD },
          "Its log marginal likelihood less ours");
  report ((Figure){ ours.error, "m", peer.error, "scikit-learn", .most = SAME_ERROR },
          "Held-out error");
}

int
main (void)
{
  launch_init ();
  compare (161, 5);
  compare (801, 20);
  return report_status ();
}
