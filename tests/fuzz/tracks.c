/* Any bytes, as a track file and as a live stream, give frames or an error in UTF-8. */
#include "core/io/parser.h"
#include "tests/fuzz/target.h"

#define MAX_CHUNK 61
#define LONG_SILENCE (3600 * ACT_SECOND)

static void
take_frames (ActParser *parser)
{
  g_autoptr (GError) error = NULL;

  for (ActFrame *frame; (frame = act_parser_next (parser, &error));)
    act_frame_unref (frame);
  g_assert_true (!error || g_utf8_validate (error->message, -1, NULL));
}

static void
read_as_file (const char *bytes, gsize size)
{
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ .fps = 25 }, NULL);

  act_parser_set_lenient (parser, size % 2 == 1);
  act_parser_feed_all (parser, bytes, size);
  take_frames (parser);
}

static void
read_as_stream (const char *bytes, gsize size)
{
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ .fps = 25 }, NULL);
  gsize step = 1 + size % MAX_CHUNK;

  act_parser_set_lenient (parser, TRUE);
  act_parser_set_window (parser, 1, size % 2 == 1);
  for (gsize at = 0; at < size; at += step) {
    g_autofree char *chunk = g_memdup2 (bytes + at, MIN (step, size - at));
    act_parser_feed (parser, chunk, MIN (step, size - at));
    take_frames (parser);
    act_parser_wait (parser, bytes[at] == '!' ? LONG_SILENCE : ACT_SECOND / 4);
    take_frames (parser);
  }
  act_parser_finish (parser);
  take_frames (parser);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  read_as_file ((const char *) data, size);
  read_as_stream ((const char *) data, size);
  return 0;
}
