#include "core/base/error.h"
#include "core/draw/picture.h"
#include "core/export/export.h"
#include "core/io/parser.h"
#include "tools/model/frame.h"
#include "tools/model/words.h"
#include <math.h>

/* What --around shows by default, in lengths of its activity. */
#define DEFAULT_SPAN 3.0

/* More tracks than this are only a grey wash, so the rest of a file is not read. */
#define MAX_TRACKS 20000

static gboolean routes, flip_y, whole;
static char *tracks_file, *frame_file, *around;
static double span;
static ActParserSettings settings;

/* Adds the tracks that end in the frames that @parser has ready. */
static gboolean
collect (ActParser *parser, const ActSpace *space, GPtrArray *paths, GError **error)
{
  while (paths->len < MAX_TRACKS) {
    g_autoptr (ActFrame) frame = act_parser_next (parser, error);
    if (!frame)
      return *error == NULL;
    if (space && !act_space_accepts (space, frame->space, error))
      return FALSE;

    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE))
        g_ptr_array_add (paths, act_event_to_path (event, space ? space : frame->space));
    }
  }
  return TRUE;
}

static gboolean
parse_tracks (GMappedFile *file, const ActSpace *space, GPtrArray *paths, GError **error)
{
  g_autoptr (ActParser) parser = act_parser_new (&settings, error);
  if (!parser)
    return FALSE;

  act_parser_feed_all (parser, g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
  return collect (parser, space, paths, error);
}

/* Returns: (transfer full) (nullable) (element-type ActPath): the tracks of `tracks_file` */
static GPtrArray *
read_tracks (const ActSpace *space, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  g_autoptr (GMappedFile) file = g_mapped_file_new (tracks_file, FALSE, error);
  if (!file)
    return NULL;
  if (parse_tracks (file, space, paths, error))
    return g_steal_pointer (&paths);
  g_prefix_error (error, "%s: ", tracks_file);
  return NULL;
}

static gboolean
zoom (ActPicture *picture, GError **error)
{
  guint index = 0;
  if (!isfinite (span) || span < 0.0 || (span > 0.0 && !around)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "--span needs a positive distance, and --around");
    return FALSE;
  }
  if (!around)
    return TRUE;
  if (!read_activity (picture->map, around, &index, error))
    return FALSE;

  const ActMapLine *line = &picture->map->activities[index].line;
  picture->centre = line->points[line->n / 2].position;
  picture->span = span > 0.0 ? span : DEFAULT_SPAN * line->length;
  return TRUE;
}

static cairo_surface_t *
load_frame (const ActSpace *space, GError **error)
{
  if (!space || space->kind != ACT_SPACE_GEOGRAPHIC)
    return frame_load (frame_file, error);
  act_refuse (error, "--frame needs a model in pixels; lay this one over a map as GeoJSON instead");
  return NULL;
}

static gboolean
draw (const Request *request, GError **error)
{
  const ActSpace *space = act_model_get_space (request->model);
  g_autoptr (GPtrArray) paths = tracks_file
                                    ? read_tracks (space, error)
                                    : g_ptr_array_ref (act_model_get_paths (request->model));
  g_autoptr (cairo_surface_t) frame = paths && frame_file ? load_frame (space, error) : NULL;
  if (!paths || (frame_file && !frame))
    return FALSE;

  gboolean is_image = space && space->kind == ACT_SPACE_IMAGE;
  g_autofree char *title = g_filename_display_basename (request->path);
  g_autofree char *contents = word_contents (request->map);
  ActPicture picture = { .map = request->map,
                         .paths = frame && !tracks_file ? &(GPtrArray){ 0 } : paths,
                         .frame = frame,
                         .subject = routes ? ACT_DRAW_ROUTES : ACT_DRAW_ACTIVITIES,
                         .geographic = space && space->kind == ACT_SPACE_GEOGRAPHIC,
                         .flip_y = flip_y || frame || is_image,
                         .frame_size = { is_image ? space->width : 0,
                                         is_image ? space->height : 0 },
                         .whole = whole,
                         .title = title,
                         .subtitle = contents };
  return zoom (&picture, error) && act_picture_save (&picture, request->arguments[0], error);
}

static gboolean
plot (const Request *request, GError **error)
{
  static const struct {
    const char *suffix;
    GString *(*export) (ActModel *model); /* or %NULL for a picture */
  } formats[] = { { ".png" },
                  { ".svg" },
                  { ".geojson", act_export_geojson },
                  { ".dot", act_export_graphviz },
                  { ".gv", act_export_graphviz } };
  const char *path = request->arguments[0];
  g_autofree char *lower = g_ascii_strdown (path, -1);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (!g_str_has_suffix (lower, formats[i].suffix))
      continue;
    if (!formats[i].export)
      return draw (request, error);
    g_autoptr (GString) text = formats[i].export(request->model);
    return g_file_set_contents (path, text->str, (gssize) text->len, error);
  }
  return act_refuse (error, "%s: the name must end in .png, .svg, .geojson, .dot or .gv", path);
}

static const GOptionEntry OPTIONS[] = {
  { "routes", 0, 0, G_OPTION_ARG_NONE, &routes, "Draw routes, together and one by one", NULL },
  { "flip-y", 0, 0, G_OPTION_ARG_NONE, &flip_y, "Let y grow downwards, as in an image", NULL },
  { "whole", 0, 0, G_OPTION_ARG_NONE, &whole,
    "Show all of a scene whose traffic is mostly in one corner", NULL },
  { "around", 0, 0, G_OPTION_ARG_STRING, &around, "Zoom in on the middle of this activity", "A" },
  { "span", 0, 0, G_OPTION_ARG_DOUBLE, &span, "How wide a square to show around it", "D" },
  { "frame", 0, 0, G_OPTION_ARG_FILENAME, &frame_file,
    "Draw over this picture from the camera, such as a PNG or JPEG", "IMAGE" },
  { "tracks", 0, 0, G_OPTION_ARG_FILENAME, &tracks_file,
    "Draw these tracks, not the ones that the model remembers", "FILE" },
  { "columns", 0, 0, G_OPTION_ARG_STRING, &settings.columns,
    "The columns of that file, as for actparse", "ROLE=NAME,..." },
  { "fps", 0, 0, G_OPTION_ARG_DOUBLE, &settings.fps, "Its frame rate, as for actparse", "RATE" },
  G_OPTION_ENTRY_NULL,
};

const Command plot_command = {
  .name = "plot",
  .arguments = "MODEL OUT",
  .n_arguments = 1,
  .summary = "Draw the map, or write it as GeoJSON or Graphviz",
  .details = "OUT ends in .png or .svg for a picture, which the options are for; in .geojson for\n"
             "a GIS; or in .dot or .gv for the transition graph.",
  .examples = "  act-model plot junction.actmodel routes.png --routes\n"
              "  act-model plot camera.actmodel camera.svg --frame still.jpg\n"
              "  act-model plot harbour.actmodel harbour.geojson\n",
  .options = OPTIONS,
  .run = plot,
};
