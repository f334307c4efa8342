/* What particular trackers, receivers and data sets write. */
#include "core/base/compare.h"
#include "tests/support/support.h"
#include <math.h>

static ActTestRun *
read_file (const char *path, const char *settings)
{
  return act_test_try (
      "filesrc location=%s ! actparse name=parse %s ! actenc types=state" ACT_TEST_OUT, path,
      settings);
}

typedef struct {
  const char *name, *text, *settings;
  guint states;
  const char *parts[2]; /* of the events, or of the error if there are no states */
} Sample;

#define KITTI_REST " 0 0 0.5 10 20 40 60 1.5 1.6 4 7 1.7 25 0.1\n"
#define GPX_POINT(time)                                                                            \
  "<trkpt lon='8' lat='50'><ele>9</ele>\n<time> 2024-03-15T10:00:" time "Z </time></trkpt>"
#define BOXED "\"position\":[25,60]"

static const Sample SAMPLES[] = {
  { "mot",
    "1, 3, 10, 20, 30, 40, 0.9, 4.5, 5.5, 0\n2, 3, 11, 20, 30, 40, 0.9, 4.6, 5.5, 0\n",
    "fps=2",
    2,
    { "\"t\":0.5,\"id\":\"3\"", BOXED } },
  { "mot-on-the-ground",
    "1,3,10,20,30,40,1,4.5,5.5,0\n",
    "fps=2 columns=x=world_x,y=world_y",
    1,
    { "\"position\":[4.5,5.5]" } },
  { "mot-ground-truth",
    "1,1,10,20,30,40,1,1,0.8\n2,1,11,20,30,40,1,1,1\n1,2,5,5,9,9,0,7,1\n1,3,90,5,9,9,1,1,1\n",
    "fps=2",
    3,
    { "\"class\":\"1\"," BOXED } },
  { "mot-without-fps", "1,3,10,20,30,40,1,-1,-1,-1\n", "", 0, { "set the property fps" } },
  { "kitti",
    "0 -1 DontCare" KITTI_REST "0 0 Car" KITTI_REST,
    "fps=10",
    1,
    { "\"class\":\"Car\"," BOXED } },
  { "frame-id-x-y", "10.0\t1.0\t2.5\t3\n", "fps=25", 1, { "\"t\":0.4,\"id\":\"1\"", "[2.5,3]" } },
  { "supervision",
    "x_min,y_min,x_max,y_max,class_id,confidence,tracker_id,class_name,frame_index\r\n"
    "10.0,20.0,40.0,60.0,2,0.9,5,car,0\r\n1,1,5,5,2,0.4,-1,car,0\r\n1,1,5,5,2,,,car,1\r\n",
    "fps=30",
    1,
    { "\"id\":\"5\",\"track\":1,\"class\":\"car\"," BOXED } },
  { "supervision-without-frames",
    "x_min,y_min,x_max,y_max,class_id,confidence,tracker_id\n",
    "",
    0,
    { "frame_index" } },
  { "dl-streamer",
    "[{\"resolution\":{\"height\":360,\"width\":640},\"timestamp\":0},\n"
    "{\"objects\":[{\"detection\":{\"bounding_box\":{\"x_max\":0.06,\"x_min\":0.02,\"y_max\":0.17,"
    "\"y_min\":0.06},\"confidence\":0.9,\"label\":\"car\",\"label_id\":2},\"h\":40,\"id\":4,"
    "\"region_id\":77,\"roi_type\":\"car\",\"w\":30,\"x\":10,\"y\":20},{\"h\":9,\"region_id\":78,"
    "\"w\":9,\"x\":0,\"y\":0}],\"resolution\":{\"height\":360,\"width\":640},\"timestamp\":"
    "40000000},\n"
    "{\"objects\":[],\"resolution\":{\"height\":360,\"width\":640},\"timestamp\":80000000}]",
    "",
    1,
    { "\"t\":0.04,\"id\":\"4\",\"track\":1,\"class\":\"car\"," BOXED } },
  { "deepstream-minimal",
    "{\n  \"version\" : \"4.0\",\n  \"id\" : \"12\",\n  \"@timestamp\" : "
    "\"2024-03-15T10:00:00.250Z\",\n"
    "  \"sensorId\" : \"gate\",\n  \"objects\" : [\n    "
    "\"9007199254740993|10|20|40|60|Vehicle|#|sedan|0.9\",\n"
    "    \"18446744073709551615|1|1|5|5|Person\"\n  ]\n}\n",
    "",
    1,
    { "00.250000Z\",\"id\":\"9007199254740993\"",
      "\"source\":\"gate\",\"class\":\"Vehicle\"," BOXED } },
  { "deepstream-full",
    "{\"messageid\":\"m\",\"@timestamp\":\"2024-03-15T10:00:00.000Z\",\"sensor\":{\"id\":\"gate\"},"
    "\"object\":{\"id\":\"7\",\"speed\":0,\"bbox\":{\"topleftx\":10,\"toplefty\":20,"
    "\"bottomrightx\":40,\"bottomrighty\":60},\"location\":{\"lat\":0,\"lon\":0}}}",
    "",
    1,
    { "\"id\":\"7\",\"track\":1,\"source\":\"gate\"," BOXED } },
  { "deepstream-kitti",
    "car 7 0.0 0 0.0 10 20 40 60 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.9\n",
    "fps=25",
    0,
    { "DeepStream's KITTI files tell no time" } },
  { "ultralytics",
    "2 0.5 0.25 0.1 0.2 7\n",
    "fps=25",
    0,
    { "Ultralytics' text files tell no time" } },
  { "frigate",
    "{\"before\":{\"id\":\"x\"},\"after\":{\"id\":\"17.5-ab\",\"camera\":\"door\",\"frame_time\":"
    "17.75,"
    "\"label\":\"cat\",\"false_positive\":false,\"box\":[10,20,40,60],\"path_data\":[[[0.1,0.2],17."
    "5]]},"
    "\"type\":\"update\"}",
    "",
    1,
    { "\"t\":17.75,\"id\":\"17.5-ab\"", "\"class\":\"cat\"," BOXED } },
  { "ais",
    "MMSI,BaseDateTime,LAT,LON,SOG,COG,Heading\n1,2024-03-15T10:00:00,50,8,102.3,360,511\n"
    "1,2024-03-15T10:01:00,91,181,0,0,0\n2,2024-03-15T10:01:00,50,181,0,0,0\n"
    "2,2024-03-15T10:02:00,50,8,3,-60.6,90\n",
    "",
    2,
    { "{\"sog\":null,\"cog\":null,\"heading\":null}", "{\"sog\":3,\"cog\":349,\"heading\":90}" } },
  { "danish-ais",
    "# Timestamp,Type of mobile,MMSI,Latitude,Longitude,SOG\n02/03/2024 10:00:00,Class "
    "A,1,55.5,12.5,\n",
    "",
    1,
    { "2024-03-02T10:00:00Z", "\"lat\":55.5" } },
  { "gpx",
    "<?xml version='1.0'?>\n<!-- a > b --><gpx><time>2000-01-01T00:00:00Z</time><wpt lat='1' "
    "lon='1'/><trk>"
    "<trkseg/><trkseg>" GPX_POINT ("00")
        GPX_POINT ("01") "</trkseg><trkseg>" GPX_POINT ("02") "</trkseg></trk></gpx>\n",
    "",
    3,
    { "02Z\",\"id\":\"2\"", "\"lat\":50,\"lon\":8" } },
  { "gpx-without-times",
    "<gpx><trk><trkseg>\n<trkpt lat='1' lon='1'/></trkseg></trk></gpx>",
    "",
    0,
    { "line 2: a track point has no time" } },
  { "gpx-cut-short", "<gpx><trk><trkseg><trkpt lat=", "", 0, { "cut short" } },
  { "gpx-nested",
    "<gpx><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><"
    "a><a><a>",
    "",
    0,
    { "nested more than 32 deep" } },
};

static void
test_sample (gconstpointer data)
{
  const Sample *sample = data;
  ActTestRun *run = read_file (act_test_write ("in", sample->text), sample->settings);
  const char *result = sample->states > 0 ? act_test_succeeded (run)->text->str : run->error;

  g_assert_cmpuint (act_test_events (run->text->str, "state")->len, ==, sample->states);
  for (guint i = 0; i < G_N_ELEMENTS (sample->parts) && sample->parts[i]; i++)
    act_assert_contains (result, sample->parts[i]);
}

/* The ids, and the speed that nine steps in ten stay under, were found with pandas from plain
 * differences between an id's rows. The detector's file is of the 19 people of PETS S2.L1. */
typedef struct {
  const char *name, *settings;
  guint ids;         /* or 0 if it has none */
  guint most_tracks; /* a ship makes a track of each voyage */
  double speed;      /* metres or pixels a second */
} Recording;

static const Recording RECORDINGS[] = {
  { "ais-marinecadastre.csv", "", 273, 273, 5.54 },
  { "ais-suez.csv", "", 67, 134, 5.08 },
  { "bus.csv", "", 16, 16, 9.6 },
  { "drive.gpx", "", 1, 1, 12.3 },
  { "hike.gpx", "", 7, 7, 8.26 },
  { "kitti-tracking.txt", "fps=10", 19, 19, 86.6 },
  { "mot-detections-pets-s2l1.txt", "fps=7", 0, 45, 50.8 },
  { "mot-gt.txt", "fps=25", 10, 10, 97.8 },
  { "mot-tracker.txt", "fps=25", 12, 12, 105 },
  { "sind-pedestrians.csv", "", 7, 7, 2.09 },
  { "ucy-frame-id-x-y.txt", "fps=25", 131, 131, 1.13 },
};

static void
test_recording (gconstpointer data)
{
  const Recording *recording = data;
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "../shared/data/raw", recording->name, NULL);
  if (!g_file_test (path, G_FILE_TEST_EXISTS)) {
    g_test_skip ("the recordings are absent");
    return;
  }

  ActTestRun *run = act_test_succeeded (read_file (path, recording->settings));
  GPtrArray *states = act_test_events (run->text->str, "state");
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) speeds = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint i = 0; i < states->len; i++) {
    JsonArray *v = json_object_get_array_member (states->pdata[i], "velocity");
    double speed =
        hypot (json_array_get_double_element (v, 0), json_array_get_double_element (v, 1));
    if (!g_hash_table_add (ids, (gpointer) json_object_get_string_member (states->pdata[i], "id")))
      g_array_append_val (speeds, speed);
  }
  g_array_sort (speeds, act_compare_doubles);
  if (recording->ids > 0)
    g_assert_cmpuint (g_hash_table_size (ids), ==, recording->ids);
  g_assert_cmpuint (act_test_stat (run, "parse", "tracks"), <=, recording->most_tracks);
  g_assert_cmpfloat_with_epsilon (g_array_index (speeds, double, speeds->len * 9 / 10),
                                  recording->speed, 0.25 * recording->speed);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (SAMPLES); i++) {
    g_autofree char *path = g_strconcat ("/trackers/", SAMPLES[i].name, NULL);
    g_test_add_data_func (path, &SAMPLES[i], test_sample);
  }
  for (guint i = 0; i < G_N_ELEMENTS (RECORDINGS); i++) {
    g_autofree char *path = g_strconcat ("/recordings/", RECORDINGS[i].name, NULL);
    g_test_add_data_func (path, &RECORDINGS[i], test_recording);
  }
  return g_test_run ();
}
