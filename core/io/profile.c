#include "core/io/profile.h"
#include "core/base/error.h"
#include "core/io/columns.h"
#include <math.h>

#define MOT_BOX "frame,id,left,top,width,height"

/* The first that fits wins, and the last fits all. */
static const ActProfile PROFILES[] = {
  /* MOTChallenge's results, and its later ground truth */
  { { "confidence", "world_x", "world_y", "world_z" }, .no_fields = TRUE },
  { { "considered", "visibility" }, .no_fields = TRUE, .ignore = { "considered", "0" } },
  /* KITTI */
  { { "truncated", "occluded", "alpha" }, .no_fields = TRUE, .ignore = { "class", "DontCare" } },
  /* AIS: MarineCadastre's older files, whose courses are of 12 signed bits; Denmark's; any other */
  { { "mmsi", "BaseDateTime" }, .ais = TRUE, .course_wrap = 409.6F },
  { { "mmsi", "type of mobile" }, .order = ACT_DATE_ORDER_DAY_FIRST, .ais = TRUE },
  { { "mmsi" }, .ais = TRUE },
  { { "sog", "cog" }, .ais = TRUE },
  /* DL Streamer */
  { { "resolution.width", "timestamp", "w", "h" }, "t_ns=timestamp,left=x,top=y", TRUE },
  /* DeepStream's minimal and full messages */
  { { "@timestamp", "sensorId" }, .no_fields = TRUE },
  { { "object.bbox.topleftx" },
    "id=object.id,source=sensor.id,left=object.bbox.topleftx,top=object.bbox.toplefty,"
    "right=object.bbox.bottomrightx,bottom=object.bbox.bottomrighty",
    TRUE },
  /* Frigate */
  { { "after.frame_time" },
    "t=after.frame_time,id=after.id,source=after.camera,class=after.label,left=after.box.0,"
    "top=after.box.1,right=after.box.2,bottom=after.box.3",
    TRUE,
    .ignore = { "after.false_positive", "true" } },
  { { NULL } },
};

/* A shape has a letter for each cell: w is a whole number, u one from 0 to 1, n any, and t text. */
static const struct {
  const char *shape;
  guint optional; /* cells at its end */
  const char *names, *refusal;
} LAYOUTS[] = {
  { "wuuuunn", 2,
    .refusal = "Ultralytics' text files tell no time; write the frame, id and box of each object "
               "to one CSV file with the header " MOT_BOX },
  { "twnnnnnnnnnnnnnnnnnn", 4,
    .refusal = "DeepStream's KITTI files tell no time; read the JSON of nvmsgconv instead, or "
               "write one CSV file with the header frame,id,left,top,right,bottom" },
  { "wwnn", 0, "frame,id,x,y" },
  { "wwnnnnnnn", 0, MOT_BOX ",considered,class,visibility" },
  { "wwnnnnnnnn", 4, MOT_BOX ",confidence,world_x,world_y,world_z" },
  { "wwtnnnnnnnnnnnnnnn", 1,
    "frame,id,class,truncated,occluded,alpha,left,top,right,bottom,size_h,size_w,size_l,world_x,"
    "world_y,world_z,rotation,confidence" },
};

static gboolean
has_signature (const ActRow *row, const ActProfile *profile)
{
  for (const char *const *name = profile->signature; *name; name++)
    if (act_columns_find (row, *name) == ACT_NO_COLUMN)
      return FALSE;
  return TRUE;
}

const ActProfile *
act_profile_find (const ActRow *row)
{
  const ActProfile *profile = PROFILES;

  while (!has_signature (row, profile))
    profile++;
  return profile;
}

float
act_profile_decode (const ActProfile *self, const char *name, float value)
{
  static const struct {
    const char *name;
    float code;
  } CODES[] = { { "heading", 511 }, { "sog", 102.3F }, { "cog", 360 }, { "rot", -128 } };
  static const float TOLERANCE = 0.01F;

  if (!self->ais)
    return value;
  if (value < 0 && g_str_equal (name, "cog"))
    value += self->course_wrap;
  for (guint i = 0; i < G_N_ELEMENTS (CODES); i++)
    if (fabsf (value - CODES[i].code) < TOLERANCE && g_str_equal (name, CODES[i].name))
      return NAN;
  return value;
}

static gboolean
has_shape (const ActRow *row, const char *shape, guint optional)
{
  if (row->n > strlen (shape) || row->n + optional < strlen (shape))
    return FALSE;
  for (guint i = 0; i < row->n; i++) {
    double value = 0;
    gboolean text = act_cell_read_number (row->cells[i], &(ActNotation){ 0 }, &value) != NULL;
    if (text != (shape[i] == 't') || (shape[i] == 'w' && value != rint (value))
        || (shape[i] == 'u' && (value <= 0 || value > 1)))
      return FALSE;
  }
  return TRUE;
}

GStrv
act_profile_name_columns (const ActRow *row, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (LAYOUTS); i++) {
    if (!has_shape (row, LAYOUTS[i].shape, LAYOUTS[i].optional))
      continue;
    if (LAYOUTS[i].names)
      return g_strsplit (LAYOUTS[i].names, ",", -1);
    g_set_error_literal (error, ACT_ERROR, ACT_ERROR_INPUT, LAYOUTS[i].refusal);
    break;
  }
  return NULL;
}
