#include "core/model/options.h"
#include "core/base/error.h"
#include "core/model/module.h"
#include <math.h>
#include <string.h>

static gboolean
is_setting (const GParamSpec *spec)
{
  GType type = spec->value_type;
  return (spec->flags & G_PARAM_READWRITE) == G_PARAM_READWRITE
         && (type == G_TYPE_STRING || type == G_TYPE_BOOLEAN || type == G_TYPE_UINT
             || type == G_TYPE_DOUBLE);
}

/* Returns: (transfer container): the properties of @object that are options */
static GPtrArray *
list_settings (GObject *object)
{
  guint n;
  g_autofree GParamSpec **specs = g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &n);
  GPtrArray *settings = g_ptr_array_new ();
  for (guint i = 0; i < n; i++)
    if (is_setting (specs[i]))
      g_ptr_array_add (settings, specs[i]);
  return settings;
}

static gboolean
parse_value (GParamSpec *spec, const char *text, GValue *value)
{
  g_value_init (value, spec->value_type);
  if (G_VALUE_HOLDS_STRING (value)) {
    g_value_set_string (value, text);
    return TRUE;
  }

  if (G_VALUE_HOLDS_BOOLEAN (value)) {
    g_value_set_boolean (value, g_str_equal (text, "true"));
    return g_str_equal (text, "true") || g_str_equal (text, "false");
  }

  char *end;
  double number = g_ascii_strtod (text, &end);
  if (end == text || *end || !isfinite (number))
    return FALSE;
  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, number);
  else if (G_VALUE_HOLDS_UINT (value) && number == CLAMP (floor (number), 0, G_MAXUINT))
    g_value_set_uint (value, (guint) number);
  else
    return FALSE;
  return !g_param_value_validate (spec, value);
}

static gboolean
refuse_unknown (GObject *object, const char *option, GError **error)
{
  g_autoptr (GPtrArray) settings = list_settings (object);
  g_autoptr (GString) names = g_string_new (NULL);
  for (guint i = 0; i < settings->len; i++)
    g_string_append_printf (names, "%s%s", i ? ", " : "",
                            g_param_spec_get_name (settings->pdata[i]));
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "'%s' is not an option; write name=value, with commas between, for any of: %s",
               option, names->str);
  return FALSE;
}

static gboolean
apply_one (GObject *object, const char *option, gboolean strict, GError **error)
{
  g_auto (GStrv) words = g_strsplit (option, "=", 2);
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (object), g_strchomp (words[0]));
  if (!spec || !is_setting (spec) || !words[1])
    return (!strict && words[1]) || refuse_unknown (object, option, error);

  g_auto (GValue) value = G_VALUE_INIT;
  if (!parse_value (spec, g_strchug (words[1]), &value)) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "option %s cannot be '%s' (%s)", spec->name,
                 words[1], g_param_spec_get_blurb (spec));
    return FALSE;
  }
  g_object_set_property (object, spec->name, &value);
  return TRUE;
}

static gboolean
apply_all (GObject *object, const char *options, gboolean strict, GError **error)
{
  g_auto (GStrv) list = g_strsplit (options ? options : "", ",", -1);
  for (char **option = list; *option; option++)
    if (*g_strstrip (*option) && !apply_one (object, *option, strict, error))
      return FALSE;
  return TRUE;
}

gboolean
act_options_apply (GObject *object, const char *options, GError **error)
{
  return apply_all (object, options, TRUE, error);
}

gboolean
act_options_apply_known (GObject *object, const char *options, GError **error)
{
  return apply_all (object, options, FALSE, error);
}

static gboolean
suits (const char *option, const char *method, GError **error)
{
  GType type = act_module_load (method, error);
  g_autoptr (GObject) learner = type == G_TYPE_INVALID ? NULL : g_object_new (type, NULL);
  return learner && act_options_apply (learner, option, error);
}

static gboolean
suits_any (const char *option)
{
  g_auto (GStrv) methods = act_module_list ();
  for (char **method = methods; *method; method++)
    if (suits (option, *method, NULL))
      return TRUE;
  return FALSE;
}

gboolean
act_options_check (const char *options, const char *method, GError **error)
{
  g_auto (GStrv) list = g_strsplit (options ? options : "", ",", -1);
  for (char **option = list; *option; option++)
    if (!suits (*option, method, NULL) && !suits_any (*option))
      return suits (*option, method, error);
  return TRUE;
}

char *
act_options_describe (GObject *object)
{
  g_autoptr (GPtrArray) settings = list_settings (object);
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < settings->len; i++) {
    GParamSpec *spec = settings->pdata[i];
    g_auto (GValue) value = G_VALUE_INIT;
    g_object_get_property (object, spec->name, &value);
    if (g_param_value_defaults (spec, &value))
      continue;

    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf (text, "%s%s=", text->len ? "," : "", spec->name);
    if (G_VALUE_HOLDS_STRING (&value))
      g_string_append (text, g_value_get_string (&value));
    else if (G_VALUE_HOLDS_BOOLEAN (&value))
      g_string_append (text, g_value_get_boolean (&value) ? "true" : "false");
    else if (G_VALUE_HOLDS_UINT (&value))
      g_string_append_printf (text, "%u", g_value_get_uint (&value));
    else
      g_string_append (text, g_ascii_dtostr (number, sizeof number, g_value_get_double (&value)));
  }
  return g_string_free (text, FALSE);
}
