/* Any bytes, as a track file and as a live stream, give frames or an error in UTF-8. */
#include "core/io/parser.h"
#include "tests/fuzz/target.h"

static void
take_frames (ActParser *parser)
{
  g_autoptr (GError) error = NULL;

  for (ActFrame *frame; (frame = act_parser_next (parser, &error));)
    act_frame_unref (frame);
  g_assert_true (!error || g_utf8_validate (error->message, -1, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ .fps = 25 }, NULL);

  act_parser_set_lenient (parser, size % 2 == 1);
  act_parser_feed (parser, (const char *) data, size);
  act_parser_finish (parser);
  take_frames (parser);
  return 0;
}
