#include "core/io/encoder.h"
#include "core/io/gaussian-writer.h"
#include "tests/support/support.h"
#include <math.h>

static ActFrame *
new_frame (const ActSpace *description, gint64 time)
{
  g_autoptr (ActSpace) space = act_space_new (description);
  ActFrame *frame = act_frame_new (space, 0, time);
  frame->n_states = 1;
  frame->states = g_new0 (ActState, 1);
  frame->states->track = act_track_new (4, 0, NULL, "a\"b");
  g_test_queue_destroy ((GDestroyNotify) act_frame_unref, frame);
  return frame;
}

static ActPrediction *
add_prediction (ActFrame *frame)
{
  frame->n_horizons = 1;
  frame->predictions = g_new0 (ActPrediction, 1);
  frame->predictions->n_modes = 1;
  frame->predictions->modes[0] = (ActMode){ .p = 1, .cov = { { 4, 1 }, { 1, 9 } } };
  return frame->predictions;
}

/* With single quotes for double ones, which keeps the expected lines readable. */
static const char *
encode (const ActFrame *frame, ActEventType types)
{
  GString *text = g_string_new (NULL);
  guint n = act_encode_frame (frame, types, text);
  g_assert_cmpuint (act_test_events (text->str, NULL)->len, ==, n);
  char *plain = g_strdelimit (g_string_free (text, FALSE), "\"", '\'');
  g_test_queue_free (plain);
  return plain;
}

static void
test_answers (void)
{
  ActFrame *frame = new_frame (&(ActSpace){ .axes = 2 }, 1700000000123456789);
  frame->recognitions = g_new0 (ActRecognition, 1);
  *frame->recognitions = (ActRecognition){ .activities = { 1, { { 3, 2 / 3.0F, 0.25F } } },
                                           .unknown = 1 / 3.0F,
                                           .abnormality = 0.5F,
                                           .warming_up = TRUE };
  ActPrediction *prediction = add_prediction (frame);
  prediction->horizon = 1.5;
  prediction->position[0] = G_PI;
  prediction->exits = (ActRanking){ 1, { { 2, 1, 7.5F } } };
  g_assert_cmpstr (encode (frame, ACT_EVENTS_DEFAULT), ==,
                   "{'type':'recognition','t':1700000000.123457,'id':'a\\'b','track':4,"
                   "'activities':[{'activity':3,'p':0.6667,'progress':0.25}],'routes':[],"
                   "'unknown':0.3333,'transition':0,'abnormality':0.5,'warming_up':true}\n"
                   "{'type':'prediction','t':1700000000.123457,'id':'a\\'b','track':4,"
                   "'horizon':1.5,'position':[3.142,0],"
                   "'modes':[{'p':1,'mean':[0,0],'cov':[[4,1],[1,9]]}],"
                   "'next':[],'exits':[{'exit':2,'p':1,'eta':7.5}]}\n");
}

static void
test_one_off_events (void)
{
  ActFrame *frame = new_frame (&(ActSpace){ .axes = 2 }, 2 * ACT_SECOND);
  ActTrack *track = frame->states->track;
  act_frame_insert_event (frame, -1, ACT_EVENT_PIECE, 0, track, NULL);
  act_frame_insert_event (frame, -1, ACT_EVENT_ACTIVITY_START, frame->time, track, "car")
      ->activity.id = 5;
  act_frame_insert_event (frame, -1, ACT_EVENT_ABNORMAL_END, frame->time, track, NULL)
      ->abnormal.reason = ACT_REASON_WRONG_WAY;
  ActEvent *end = act_frame_insert_event (frame, -1, ACT_EVENT_TRACK_END, -1500, track, NULL);
  end->end.classified = TRUE;
  end->end.journey = (ActJourney){ .route = 6, .exit = 2, .name = "north" };
  act_events_add_change (frame->events, ACT_CHANGE_SPLIT, ACT_PART_ROUTE, (guint[]){ 1 }, 1,
                         (guint[]){ 2, 3 }, 2);
  g_assert_cmpstr (
      encode (frame, ~ACT_EVENT_STATE), ==,
      "{'type':'activity-start','t':2,'id':'a\\'b','track':4,'class':'car',"
      "'activity':5,'name':null,'p':0,'chain':[],'previous':[]}\n"
      "{'type':'abnormal-end','t':2,'id':'a\\'b','track':4,'abnormality':0,'reason':'wrong-way'}\n"
      "{'type':'track-end','t':-0.000001,'available':2,'id':'a\\'b','track':4,"
      "'states':0,'reason':'lost','chain':[],'route':6,'name':'north',"
      "'entry':null,'exit':2,'abnormal':false,'abnormality':0}\n"
      "{'type':'model','t':0,'available':2,'change':'split','of':'route','old':[1],'new':[2,3]}\n");
}

static void
test_degrees_beside_positions (void)
{
  ActFrame *frame = new_frame (&(ActSpace){ ACT_SPACE_GEOGRAPHIC, 2, 58.4, 15.6 }, 0);
  ActPrediction *prediction = add_prediction (frame);
  act_space_project (frame->space, 58.41234567, 15.5, prediction->position);
  const char *text = encode (frame, ACT_EVENT_PREDICTION);
  act_assert_contains (text, "],'lat':58.41234567,'lon':15.5,'modes'");
  act_assert_contains (text, "'mean':[0,0],'lat':58.4,'lon':15.6,");
}

static double
number_at (JsonArray *array, guint i, int j)
{
  return j < 0 ? json_array_get_double_element (array, i)
               : json_array_get_double_element (json_array_get_array_element (array, i), j);
}

static void
check_gaussian (double scale, double offset, double correlation)
{
  double sx = 0.31 * scale, sy = 7.7 * scale, mean[] = { offset + G_PI * scale, -offset };
  ActCov cov = { 2, { { sx * sx, correlation * sx * sy }, { correlation * sx * sy, sy * sy } } };
  g_autoptr (GString) text = g_string_new (NULL);
  ActJsonWriter json = { .text = text };
  act_json_begin_object (&json, NULL, ACT_JSON_INLINE);
  act_put_position (&json, "mean", &(ActSpace){ .axes = 2 }, mean, &cov);
  act_put_cov (&json, "cov", &cov);
  act_json_end_object (&json);

  JsonObject *read = act_test_events (g_string_append_c (text, '\n')->str, NULL)->pdata[0];
  JsonArray *rows = json_object_get_array_member (read, "cov");
  g_assert_cmpfloat_with_epsilon (number_at (json_object_get_array_member (read, "mean"), 0, -1),
                                  mean[0], sx / 1000);
  g_assert_cmpfloat (number_at (rows, 0, 1), ==, number_at (rows, 1, 0));
  double determinant =
      number_at (rows, 0, 0) * number_at (rows, 1, 1) - pow (number_at (rows, 0, 1), 2);
  g_assert_cmpfloat_with_epsilon (
      determinant / (sx * sx * sy * sy * (1 - correlation * correlation)), 1, 0.05);
}

static void
test_gaussians_in_any_unit (void)
{
  for (int exponent = -9; exponent <= 9; exponent++) {
    for (int nines = 0; nines <= 10; nines++)
      check_gaussian (1.37 * pow (10, exponent), 5 * pow (10, exponent + 6), 1 - pow (10, -nines));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/encoder/answers", test_answers);
  g_test_add_func ("/encoder/one-off-events", test_one_off_events);
  g_test_add_func ("/encoder/degrees-beside-positions", test_degrees_beside_positions);
  g_test_add_func ("/encoder/gaussians-in-any-unit", test_gaussians_in_any_unit);
  return g_test_run ();
}
