/* Real output, given to the real programs that are meant to read it. */
#include "core/io/encoder.h"
#include "core/track/tracker.h"
#include "tests/reasoners/rows.h"

#define SAMPLES 25 /* of each type from each run, as the validator is slow */
#define CLINGO_DONE 30

#define EVERYTHING                                                                                 \
  "! actlearn ! actclassify false-alarm-rate=0.2 ! actpredict horizons=1,2 ! actreason rules=\""   \
  "constraint east = P(x > 0); constraint near(a, b) = P(distance(a,b) < 30); "                    \
  "alert meet(a, b) = near(a,b); require stays = rise(east) implies always[0,1000s] east; "        \
  "require west = prev east implies east\""

#define ALL_TYPES                                                                                  \
  "types=state+track-start+track-end+recognition+activity-start+activity-end+abnormal-start"       \
  "+abnormal-end+prediction+model+constraint+alert+violation+source+tick+count"

/* Only a program that was built with the sanitizer can load a plugin that was. */
static gboolean
can_launch (void)
{
#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("gst-launch-1.0 is not sanitized");
  return FALSE;
#else
  return act_test_finds ("command -v gst-launch-1.0");
#endif
}

/* The rows stop just after the van has left, and the pipe stays open until the answer is out. */
static void
test_chronicle_from_a_live_pipe (void)
{
  if (!can_launch () || !act_test_finds ("command -v swipl"))
    return;
  const char *answered = act_test_path ("answered");
  ActTestOutput output =
      act_test_shell (0,
                      "mkfifo %s && { sed '/^24,/,$d' pipelines/reasoners/yard.csv; cat %s; } "
                      "| timeout 60 pipelines/reasoners/run prolog - | { head -1; : >%s; }",
                      answered, answered, answered);
  g_assert_cmpstr (output.out, ==, "delivery(\"van\",\"ann\",9000,21000).\n");
  g_assert_cmpstr (act_test_shell (0, "pipelines/reasoners/run prolog").out, ==, output.out);
  g_assert_cmpstr (
      act_test_shell (0,
                      "grep -v ann pipelines/reasoners/yard.csv | pipelines/reasoners/run prolog -")
          .out,
      ==, "");
}

static void
test_clingo_finds_the_stranger (void)
{
  if (!can_launch () || !act_test_finds ("command -v clingo"))
    return;
  ActTestOutput output =
      act_test_shell (0, "pipelines/reasoners/run clingo | tr ' ' '\\n' | grep '(' | sort");
  g_assert_cmpstr (output.out, ==, "came_with(\"ann\",\"van\")\nstranger(\"bob\")\n");
}

static const char *
simulate (guint tracks, const char *settings)
{
  return act_test_run ("actsimsrc scene=t-crossing num-tracks=%u " EVERYTHING
                       " ! actcount ! actenc " ALL_TYPES " %s" ACT_TEST_OUT,
                       tracks, settings)
      ->text->str;
}

static void
test_both_read_every_fact (void)
{
  if (!act_test_finds ("command -v swipl && command -v clingo"))
    return;
  const char *path = act_test_write ("facts.pl", simulate (12, "format=prolog period=4"));
  const char *lines = act_test_shell (0, "wc -l <%s", path).out;
  ActTestOutput swipl = act_test_shell (
      0, "swipl -q -g 'aggregate_all(count, happensAt(_, _), N), writeln(N)' -t halt %s", path);
  g_assert_cmpstr (swipl.err, ==, "");
  g_assert_cmpstr (swipl.out, ==, lines);
  g_assert_cmpstr (act_test_shell (CLINGO_DONE, "clingo --quiet=2 --models=0 %s", path).err, ==,
                   "");
}

static void
test_both_keep_text (void)
{
  if (!act_test_finds ("command -v swipl && command -v clingo"))
    return;
  const char *path = act_test_write (
      "facts.pl", encode_rows ("t,id,x,y,class\n0,\"å\"\"),0). \\%\",0,0,not\n0,X,0,0,Big Car\n",
                               "", "format=prolog types=track-start"));
  const char *print = "forall(happensAt(track_start(O, C), _), format(\"~s/~s~n\", [O, C]))";
  g_assert_cmpstr (
      act_test_shell (0, "LC_ALL=C.UTF-8 swipl -q -g '%s' -t halt %s", print, path).out, ==,
      "X/Big Car\nå\"),0). \\%/not\n");
  g_assert_cmpstr (act_test_shell (0, "clingo --text %s", path).out, ==, act_test_read (path));
}

/* Adds lines of each type, spread over @text. Returns: the types that it has */
static ActEventType
sample (GString *array, const char *text)
{
  ActEventType seen = 0;
  guint counts[32] = { 0 };
  for (const char *line = text, *end; (end = strchr (line, '\n')); line = end + 1) {
    g_autofree char *event = g_strndup (line, end - line);
    g_autofree char *name = act_encoded_event_get_type (event);
    ActEventType type = act_event_type_from_name (name);
    guint n = counts[g_bit_nth_lsf (type, -1)]++;
    if (n < SAMPLES || n % (SAMPLES * SAMPLES) == 0)
      g_string_append_printf (array, "%s%s", array->len ? "," : "[", event);
    seen |= type;
  }
  return seen;
}

/* A camera's boxes, and its dropping out. */
static ActEventType
sample_camera (GString *array)
{
  g_autoptr (ActSpace) space =
      act_space_new (&(ActSpace){ ACT_SPACE_IMAGE, 2, .width = 640, .height = 480 });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, 0);
  g_autoptr (GString) text = g_string_new (NULL);
  ActObservation observation = { .id = "1" };
  act_observation_set_box (&observation, (ActBox){ 10, 20, 30, 40 }, ACT_ANCHOR_BOTTOM);
  act_tracker_set_source (tracker, "gate");
  act_tracker_set_utc (tracker, 86400 * ACT_SECOND);
  act_tracker_step (tracker, ACT_SECOND, &observation, 1, NULL);
  act_tracker_lose_source (tracker);
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame))
    act_encode_frame (frame, ACT_EVENTS_DEFAULT | ACT_EVENT_STATE, text);
  act_assert_contains (text->str, "\"t\":1,\"utc\":\"1970-01-02T00:00:01Z\"");
  act_assert_contains (text->str, "\"box\":[10,20,30,40]");
  return sample (array, text->str);
}

static void
validate (int status, const char *array)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "docs", "events.schema.json", NULL);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autofree char *schema = g_strdup_printf ("{\"items\": {\"$ref\": \"%s\"}}", uri);
  act_test_shell (status, "/usr/bin/python3 -m jsonschema -i %s %s",
                  act_test_write ("events.json", array), act_test_write ("schema.json", schema));
}

static void
test_schema (void)
{
  if (!act_test_finds ("/usr/bin/python3 -c 'import jsonschema'"))
    return;
  g_autoptr (GString) array = g_string_new (NULL);
  ActEventType seen = sample (array, simulate (120, "policy=changes")) | sample_camera (array);
  seen |= sample (array, encode_rows ("t,id,lat,lon,z,load\n2024-03-15T10:00:00Z,a,58,15,9,1\n"
                                      "2024-03-15T10:00:03Z,a,58.001,15,9,\n",
                                      EVERYTHING, ALL_TYPES " period=1"));
  g_assert_cmphex (seen | ACT_EVENT_REPAIR, ==, ACT_EVENTS_DEFAULT | ACT_EVENT_STATE);
  validate (0, g_string_append_c (array, ']')->str);
  validate (1,
            "[{\"type\":\"constraint\",\"t\":0,\"id\":\"a\",\"track\":1,\"name\":\"n\",\"p\":2}]");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/readers/chronicle-from-a-live-pipe", test_chronicle_from_a_live_pipe);
  g_test_add_func ("/readers/clingo-finds-the-stranger", test_clingo_finds_the_stranger);
  g_test_add_func ("/readers/both-read-every-fact", test_both_read_every_fact);
  g_test_add_func ("/readers/both-keep-text", test_both_keep_text);
  g_test_add_func ("/readers/schema", test_schema);
  return g_test_run ();
}
