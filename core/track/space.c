#include "core/track/space.h"
#include "core/base/error.h"
#include <math.h>

/* The mean radius of WGS 84, in metres. A sphere is within 0.6% of the ellipsoid in any length. */
#define EARTH_RADIUS 6371008.8
#define DEGREE (G_PI / 180)

static const char *const kind_names[] = { "plane", "geographic", "image" };

ActSpace *
act_space_new (const ActSpace *description)
{
  ActSpace *self = g_atomic_rc_box_new (ActSpace);

  *self = *description;
  return self;
}

ActSpace *
act_space_ref (ActSpace *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_space_unref (ActSpace *self)
{
  g_atomic_rc_box_release (self);
}

static gboolean
same_origin (const ActSpace *a, const ActSpace *b)
{
  return a->kind != ACT_SPACE_GEOGRAPHIC || (a->lat == b->lat && a->lon == b->lon);
}

gboolean
act_space_equal (const ActSpace *a, const ActSpace *b)
{
  return a == b
         || (a->kind == b->kind && a->axes == b->axes && same_origin (a, b) && a->width == b->width
             && a->height == b->height && a->n_fields == b->n_fields
             && memcmp (a->fields, b->fields, a->n_fields * sizeof *a->fields) == 0);
}

gboolean
act_space_accepts (const ActSpace *self, const ActSpace *from, GError **error)
{
  static const char *const units[] = { "plane units (x, y)", "latitude and longitude",
                                       "the pixels of an image" };

  if (self->kind == from->kind && self->axes == from->axes)
    return TRUE;
  gboolean unsized = self->kind == ACT_SPACE_IMAGE && from->kind == ACT_SPACE_PLANE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SPACE,
               "the tracks are %u-D in %s, but the model is %u-D in %s; one model is one scene, so "
               "give these tracks a model of their own%s",
               from->axes, units[from->kind], self->axes, units[self->kind],
               unsized ? ", or if they are pixels too, set image-size on actparse" : "");
  return FALSE;
}

/* The azimuthal equidistant projection: distance and bearing from the origin are true. It works on
 * unit vectors (east, north, up at the origin), so the date line and the poles are not special. */
void
act_space_project (const ActSpace *self, double lat, double lon, double position[2])
{
  double sin0 = sin (self->lat * DEGREE), cos0 = cos (self->lat * DEGREE);
  double turn = (lon - self->lon) * DEGREE;
  double polar = sin (lat * DEGREE), radius = cos (lat * DEGREE), outward = radius * cos (turn);
  double east = radius * sin (turn);
  double north = cos0 * polar - sin0 * outward;
  double up = sin0 * polar + cos0 * outward;
  double level = sqrt (east * east + north * north);
  double scale = level > 0 ? EARTH_RADIUS * atan2 (level, up) / level : 0;

  position[0] = scale * east;
  position[1] = scale * north;
}

void
act_space_unproject (const ActSpace *self, const double position[2], double *lat, double *lon)
{
  double sin0 = sin (self->lat * DEGREE), cos0 = cos (self->lat * DEGREE);
  double distance = hypot (position[0], position[1]);
  double scale = distance > 0 ? sin (distance / EARTH_RADIUS) / distance : 0;
  double east = scale * position[0], north = scale * position[1];
  double up = cos (distance / EARTH_RADIUS);
  double outward = cos0 * up - sin0 * north;

  *lat = atan2 (sin0 * up + cos0 * north, hypot (east, outward)) / DEGREE;
  *lon = remainder (self->lon + atan2 (east, outward) / DEGREE, 360);
}

void
act_space_convert (const ActSpace *self, const ActSpace *from, double position[ACT_MAX_AXES])
{
  double lat, lon;

  for (guint axis = 0; axis < 2; axis++)
    position[axis] *= act_space_get_stretch (self, from, axis);
  if (same_origin (self, from))
    return;
  act_space_unproject (from, position, &lat, &lon);
  act_space_project (self, lat, lon, position);
}

double
act_space_get_mean_stretch (const ActSpace *self, const ActSpace *from)
{
  return sqrt (act_space_get_stretch (self, from, 0) * act_space_get_stretch (self, from, 1));
}

void
act_space_convert_fields (const ActSpace *self, const ActSpace *from, const float *fields,
                          float *out)
{
  for (guint i = 0; i < self->n_fields; i++) {
    out[i] = NAN;
    for (guint j = 0; j < from->n_fields; j++)
      if (from->fields[j] == self->fields[i])
        out[i] = fields[j];
  }
}

void
act_space_write (const ActSpace *self, ActJsonWriter *json, const char *key)
{
  act_json_begin_object (json, key, ACT_JSON_INLINE);
  act_json_put_string (json, "kind", kind_names[self->kind]);
  act_json_put_integer (json, "axes", self->axes);
  if (self->kind == ACT_SPACE_GEOGRAPHIC) {
    act_json_put_number (json, "lat", self->lat);
    act_json_put_number (json, "lon", self->lon);
  } else if (self->kind == ACT_SPACE_IMAGE) {
    act_json_put_integer (json, "width", self->width);
    act_json_put_integer (json, "height", self->height);
  }
  act_json_begin_array (json, "fields", ACT_JSON_INLINE);
  for (guint i = 0; i < self->n_fields; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_json_put_string (json, "name", self->fields[i]);
    act_json_end_object (json);
  }
  act_json_end_array (json);
  act_json_end_object (json);
}

ActSpace *
act_space_read (ActJsonReader *json, JsonObject *object)
{
  ActSpace space = { .axes = act_json_get_integer (json, object, "axes", 2, ACT_MAX_AXES) };
  const char *kind = act_json_get_name (json, object, "kind");

  if (g_strcmp0 (kind, kind_names[ACT_SPACE_GEOGRAPHIC]) == 0) {
    space.kind = ACT_SPACE_GEOGRAPHIC;
    space.lat = act_json_get_number (json, object, "lat", -90, 90);
    space.lon = act_json_get_number (json, object, "lon", -360, 360);
  } else if (g_strcmp0 (kind, kind_names[ACT_SPACE_IMAGE]) == 0) {
    space.kind = ACT_SPACE_IMAGE;
    space.width = act_json_get_integer (json, object, "width", 1, ACT_MAX_IMAGE_SIDE);
    space.height = act_json_get_integer (json, object, "height", 1, ACT_MAX_IMAGE_SIDE);
  }
  act_json_require (json, g_strcmp0 (kind, kind_names[space.kind]) == 0,
                    "the space is of an unknown kind");
  space.n_fields = act_json_get_length (json, object, "fields", ACT_MAX_FIELDS);
  for (guint i = 0; i < space.n_fields; i++) {
    JsonObject *field = act_json_get_element (json, object, "fields", i);
    space.fields[i] = act_json_get_name (json, field, "name");
    act_json_require (json, space.fields[i] != NULL, "a field has no name");
  }
  return json->error ? NULL : act_space_new (&space);
}
