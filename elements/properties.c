#include "elements/properties.h"

#define STATS_ID 1 /* no field lies at this offset */

static GQuark
bound_quark (void)
{
  return g_quark_from_static_string ("gst-act-bound");
}

static void
store (gpointer field, const GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
  case G_TYPE_BOOLEAN:
    *(gboolean *) field = g_value_get_boolean (value);
    break;
  case G_TYPE_UINT:
    *(guint *) field = g_value_get_uint (value);
    break;
  case G_TYPE_INT64:
    *(gint64 *) field = g_value_get_int64 (value);
    break;
  case G_TYPE_DOUBLE:
    *(double *) field = g_value_get_double (value);
    break;
  case G_TYPE_ENUM:
    *(int *) field = g_value_get_enum (value);
    break;
  case G_TYPE_FLAGS:
    *(guint *) field = g_value_get_flags (value);
    break;
  case G_TYPE_OBJECT:
    g_set_object ((GObject **) field, g_value_get_object (value));
    break;
  default:
    g_free (*(char **) field);
    *(char **) field = g_value_dup_string (value);
  }
}

static void
fetch (gconstpointer field, GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
  case G_TYPE_BOOLEAN:
    g_value_set_boolean (value, *(const gboolean *) field);
    break;
  case G_TYPE_UINT:
    g_value_set_uint (value, *(const guint *) field);
    break;
  case G_TYPE_INT64:
    g_value_set_int64 (value, *(const gint64 *) field);
    break;
  case G_TYPE_DOUBLE:
    g_value_set_double (value, *(const double *) field);
    break;
  case G_TYPE_ENUM:
    g_value_set_enum (value, *(const int *) field);
    break;
  case G_TYPE_FLAGS:
    g_value_set_flags (value, *(const guint *) field);
    break;
  case G_TYPE_OBJECT:
    g_value_set_object (value, *(GObject *const *) field);
    break;
  default:
    g_value_set_string (value, *(char *const *) field);
  }
}

void
gst_act_set_bound (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  store (G_STRUCT_MEMBER_P (object, id), value);
  GST_OBJECT_UNLOCK (object);
}

static void
get_bound (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  if (id == STATS_ID) {
    GstActStatsFunc fill = g_param_spec_get_qdata (spec, bound_quark ());
    GstStructure *stats = gst_structure_new_empty ("stats");
    fill (GST_ELEMENT (object), stats);
    g_value_take_boxed (value, stats);
  } else {
    fetch (G_STRUCT_MEMBER_P (object, id), value);
  }
  GST_OBJECT_UNLOCK (object);
}

/* @data is kept on @spec: the offset of the field, or what fills the stats. */
static void
install (GObjectClass *klass, guint id, GParamSpec *spec, gpointer data)
{
  klass->get_property = get_bound;
  if (!klass->set_property)
    klass->set_property = gst_act_set_bound;
  g_param_spec_set_qdata (spec, bound_quark (), data);
  g_object_class_install_property (klass, id, spec);
}

void
gst_act_bind (gpointer klass, guint offset, GParamSpec *spec)
{
  install (klass, offset, spec, GUINT_TO_POINTER (offset));
}

void
gst_act_bind_stats (gpointer klass, GstActStatsFunc fill, const char *blurb)
{
  install (klass, STATS_ID,
           g_param_spec_boxed ("stats", "Statistics", blurb, GST_TYPE_STRUCTURE,
                               G_PARAM_READABLE | G_PARAM_STATIC_STRINGS),
           fill);
}

void
gst_act_set_counts (GstStructure *stats, ...)
{
  va_list pairs;
  va_start (pairs, stats);
  for (const char *name; (name = va_arg (pairs, const char *));)
    gst_structure_set (stats, name, G_TYPE_UINT64, va_arg (pairs, guint64), NULL);
  va_end (pairs);
}

void
gst_act_clear_bound (GObject *object)
{
  guint n;
  g_autofree GParamSpec **specs = g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &n);
  for (guint i = 0; i < n; i++) {
    guint offset = GPOINTER_TO_UINT (g_param_spec_get_qdata (specs[i], bound_quark ()));
    if (offset > 0 && G_IS_PARAM_SPEC_STRING (specs[i]))
      g_clear_pointer (&G_STRUCT_MEMBER (char *, object, offset), g_free);
    else if (offset > 0 && G_IS_PARAM_SPEC_OBJECT (specs[i]))
      g_clear_object (&G_STRUCT_MEMBER (GObject *, object, offset));
  }
}
