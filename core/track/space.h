/* The coordinate space of states: what their axes mean, and which further fields they have. */
#pragma once
#include "core/base/json-reader.h"
#include "core/base/json-writer.h"
#include <math.h>
G_BEGIN_DECLS

#define ACT_MAX_AXES 3
#define ACT_MAX_FIELDS 16
#define ACT_MAX_IMAGE_SIDE 65536

typedef enum {
  ACT_SPACE_PLANE,      /* the input's own units */
  ACT_SPACE_GEOGRAPHIC, /* metres east and north of an origin */
  ACT_SPACE_IMAGE,      /* pixels from the top left corner of an image */
} ActSpaceKind;

/* Immutable and reference-counted. Vectors always have %ACT_MAX_AXES elements; those past `axes`
 * are zero. */
typedef struct {
  ActSpaceKind kind;
  guint axes;      /* 2 or 3 */
  double lat, lon; /* the origin in degrees, if geographic */
  guint n_fields;
  const char *fields[ACT_MAX_FIELDS]; /* interned */
  guint width, height;                /* in pixels, if an image */
} ActSpace;

/* Returns: (transfer full): a counted copy of @description */
ActSpace *act_space_new (const ActSpace *description);
ActSpace *act_space_ref (ActSpace *self);
void act_space_unref (ActSpace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActSpace, act_space_unref)

gboolean act_space_equal (const ActSpace *a, const ActSpace *b);

/* Whether states in @from can be converted to @self. If not, @error says why. Fields are matched
 * by name, and those that @from lacks become NaN. */
gboolean act_space_accepts (const ActSpace *self, const ActSpace *from, GError **error);

/* Between degrees and the first two axes of a geographic space. */
void act_space_project (const ActSpace *self, double lat, double lon, double position[2]);
void act_space_unproject (const ActSpace *self, const double position[2], double *lat, double *lon);

/* Moves @position from @from, which @self must accept, to @self. */
void act_space_convert (const ActSpace *self, const ActSpace *from, double position[ACT_MAX_AXES]);

/* The factor by which conversion from @from to @self stretches the first or second @axis. */
static inline double
act_space_get_stretch (const ActSpace *self, const ActSpace *from, guint axis)
{
  if (self->kind != ACT_SPACE_IMAGE)
    return 1;
  return axis == 0 ? (double) self->width / from->width : (double) self->height / from->height;
}

/* The same for a length of no particular direction, such as a noise level. */
double act_space_get_mean_stretch (const ActSpace *self, const ActSpace *from);

/* Fills @out with the fields of @self, given the @fields of @from. */
void act_space_convert_fields (const ActSpace *self, const ActSpace *from, const float *fields,
                               float *out);

static inline double
act_squared_length (const double a[ACT_MAX_AXES])
{
  return a[0] * a[0] + a[1] * a[1] + a[2] * a[2];
}

static inline double
act_squared_distance (const double a[ACT_MAX_AXES], const double b[ACT_MAX_AXES])
{
  double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
  return x * x + y * y + z * z;
}

static inline double
act_distance (const double a[ACT_MAX_AXES], const double b[ACT_MAX_AXES])
{
  return sqrt (act_squared_distance (a, b));
}

void act_space_write (const ActSpace *self, ActJsonWriter *json, const char *key);

/* Returns: (transfer full) (nullable): the space, or %NULL if @json failed */
ActSpace *act_space_read (ActJsonReader *json, JsonObject *object);

G_END_DECLS
