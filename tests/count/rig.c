#include "tests/count/rig.h"
#include <math.h>

#define ARM 60.0 /* metres */
#define LANE 3.0 /* from the middle of the road */
#define JITTER 0.05

static const char *
keep (GString *text)
{
  g_test_queue_free (text->str);
  return g_string_free (text, FALSE);
}

GArray *
traffic_new (void)
{
  GArray *traffic = g_array_new (FALSE, FALSE, sizeof (Vehicle));
  g_test_queue_destroy ((GDestroyNotify) g_array_unref, traffic);
  return traffic;
}

GArray *
traffic_flow (GArray *traffic, int start, int end, int headway)
{
  for (int i = 0; start + i * headway < end; i++)
    traffic_add (traffic, (Vehicle){ start + i * headway, i % ARMS,
                                     (i + 1 + i / ARMS % (ARMS - 1)) % ARMS, 0, "car" });
  return traffic;
}

/* The place @along an @arm from the centre, and to its @side. */
static void
place (int arm, double along, double side, double position[2])
{
  double angle = arm * G_PI_2;
  position[0] = along * sin (angle) + side * cos (angle);
  position[1] = side * sin (angle) - along * cos (angle);
}

gboolean
vehicle_locate (const Vehicle *vehicle, int step, double position[2])
{
  const double line = CROSSING / 3.0;
  double t = (double) step / RATE - vehicle->start;
  if (t < 0 || t > vehicle->wait + (vehicle->parked ? 0 : CROSSING))
    return FALSE;
  double driven = vehicle->parked ? line : t - CLAMP (t - line, 0, vehicle->wait);

  /* The lane in gives way to the lane out as it crosses. */
  double along = ARM * (1 - 2 * driven / CROSSING), in[2], out[2];
  double share = CLAMP ((driven - line) / line, 0, 1), side = LANE + 0.3 * sin (vehicle->start);
  place (vehicle->from, along, side, in);
  place (vehicle->to, -along, -side, out);
  for (guint i = 0; i < 2; i++)
    position[i] = in[i] + share * (out[i] - in[i]);
  return TRUE;
}

typedef struct {
  int step;
  guint index;
} Sighting;

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return ((const Sighting *) a)->step - ((const Sighting *) b)->step;
}

static void
print_time (GString *text, GDateTime *origin, int step)
{
  g_autoptr (GDateTime) date = origin ? g_date_time_add_seconds (origin, 1.0 * step / RATE) : NULL;
  g_autofree char *iso = date ? g_date_time_format_iso8601 (date) : NULL;
  if (iso)
    g_string_append (text, iso);
  else
    g_string_append_printf (text, "%.1f", 1.0 * step / RATE);
}

const char *
traffic_print (const GArray *traffic, const char *date)
{
  const Vehicle *vehicles = (const Vehicle *) traffic->data;
  g_autoptr (GArray) sightings = g_array_new (FALSE, FALSE, sizeof (Sighting));
  double at[2] = { 0 };
  for (guint i = 0; i < traffic->len; i++)
    for (int step = vehicles[i].start * RATE; vehicle_locate (&vehicles[i], step, at); step++)
      g_array_append_vals (sightings, &(Sighting){ step, i }, 1);
  g_array_sort (sightings, compare_steps);

  g_autoptr (GDateTime) origin = date ? g_date_time_new_from_iso8601 (date, NULL) : NULL;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GString *text = g_string_new ("t,id,x,y,class\n");
  for (guint i = 0; i < sightings->len; i++) {
    Sighting seen = g_array_index (sightings, Sighting, i);
    vehicle_locate (&vehicles[seen.index], seen.step, at);
    for (guint axis = 0; axis < 2; axis++)
      at[axis] += g_rand_double_range (random, -JITTER, JITTER);
    print_time (text, origin, seen.step);
    g_string_append_printf (text, ",%u,%.2f,%.2f,%s\n", seen.index, at[0], at[1],
                            vehicles[seen.index].class_name);
  }
  return keep (text);
}

const char *
traffic_write (const GArray *traffic, const char *date)
{
  return act_test_write ("traffic.csv", traffic_print (traffic, date));
}

const char *
train (void)
{
  const char *model = act_test_path ("trained.actmodel");
  if (g_file_test (model, G_FILE_TEST_EXISTS))
    return model;
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                traffic_write (traffic_flow (traffic_new (), 0, 480, 5), NULL), model);
  return model;
}

GPtrArray *
table_parse (const char *csv)
{
  GPtrArray *table = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_test_queue_destroy ((GDestroyNotify) g_ptr_array_unref, table);
  /* Under the address sanitizer, g_strsplit() measures the whole text for each line. */
  g_auto (GStrv) lines = g_strsplit_set (csv, "\n", -1);
  g_assert_cmpstr (*lines, ==, "from,to,entry,exit,movement,class,count,complete,reason,timezone");
  for (char **line = lines + 1; **line; line++) {
    GStrv row = g_strsplit (*line, ",", -1);
    g_assert_cmpuint (g_strv_length (row), ==, COLUMNS);
    g_assert_cmpstr (row[COMPLETE], ==, *row[REASON] ? "false" : "true");
    g_ptr_array_add (table, row);
  }
  return table;
}

GPtrArray *
table_count (const char *path, const char *settings)
{
  return table_parse (
      act_test_run ("filesrc location=%s ! actparse ! actlearn ! actcount %s" ACT_TEST_OUT, path,
                    settings)
          ->text->str);
}

static guint
get_count (char **row)
{
  return (guint) g_ascii_strtoull (row[COUNT], NULL, 10);
}

guint
table_sum (const GPtrArray *table, guint column, const char *value)
{
  guint sum = 0;
  for (guint i = 0; i < table->len; i++) {
    char **row = table->pdata[i];
    sum += !value || g_str_equal (row[column], value) ? get_count (row) : 0;
  }
  return sum;
}

/* Whether @row follows @before in one bin, which ends with the unassigned cars. */
static gboolean
continues_bin (char **before, char **row)
{
  return !g_str_equal (before[MOVEMENT], "unassigned") || g_str_equal (row[MOVEMENT], "unassigned");
}

const char *
table_describe_bins (const GPtrArray *table)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0, sum = 0; i < table->len; i++) {
    char **row = table->pdata[i];
    sum += get_count (row);
    if (i + 1 < table->len && continues_bin (row, table->pdata[i + 1]))
      continue;
    g_string_append_printf (text, "%s %u%s%s\n", row[FROM], sum, *row[REASON] ? " " : "",
                            row[REASON]);
    sum = 0;
  }
  return keep (text);
}
