#include "elements/brokers/access.h"
#include "elements/element.h"

#define SECRET (GST_ACT_AT_START & ~G_PARAM_READABLE)

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (!g_str_equal (spec->name, "uri")) {
    gst_act_set_bound (object, id, value, spec);
    return;
  }
  GstActAccess *access = G_STRUCT_MEMBER_P (object, id - offsetof (GstActAccess, shown_uri));
  GST_OBJECT_LOCK (object);
  g_free (access->given.uri);
  g_free (access->shown_uri);
  access->given.uri = g_value_dup_string (value);
  access->shown_uri = act_broker_hide_credentials (access->given.uri);
  GST_OBJECT_UNLOCK (object);
}

static const struct {
  guint offset;
  GParamFlags flags;
  const char *name, *blurb;
} PROPERTIES[] = {
  { offsetof (GstActAccess, shown_uri), GST_ACT_AT_START, "uri",
    "The broker, as SCHEME://[USER:PASSWORD@]HOST[:PORT], with commas between the servers of a "
    "cluster. It reads back without credentials" },
  { offsetof (GstActAccess, given.username), SECRET, "username", "The name to log in under" },
  { offsetof (GstActAccess, given.password), SECRET, "password",
    "The password, or without a username a NATS token" },
  { offsetof (GstActAccess, given.password_file), GST_ACT_AT_START, "password-file",
    "A file whose first line is the password, to keep it off the command line" },
  { offsetof (GstActAccess, given.ca_file), GST_ACT_AT_START, "ca-file",
    "A PEM file of the authorities to trust (default: the system's). It turns TLS on" },
  { offsetof (GstActAccess, given.cert_file), GST_ACT_AT_START, "cert-file",
    "A PEM file with a certificate to show to the broker. It turns TLS on" },
  { offsetof (GstActAccess, given.key_file), GST_ACT_AT_START, "key-file",
    "A PEM file with that certificate's unencrypted key (default: cert-file)" },
};

void
gst_act_bind_access (gpointer klass, guint offset)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  for (guint i = 0; i < G_N_ELEMENTS (PROPERTIES); i++)
    gst_act_bind (klass, offset + PROPERTIES[i].offset,
                  g_param_spec_string (PROPERTIES[i].name, PROPERTIES[i].name, PROPERTIES[i].blurb,
                                       NULL, PROPERTIES[i].flags));
}

void
gst_act_access_clear (GstActAccess *access)
{
  g_clear_pointer (&access->given.uri, g_free);
}

void
gst_act_post_broker (gpointer element, GstMessageType type, const GError *error)
{
  static const GstResourceError CODES[] = {
    [ACT_BROKER_ERROR_ABSENT] = GST_RESOURCE_ERROR_NOT_FOUND,
    [ACT_BROKER_ERROR_REFUSED] = GST_RESOURCE_ERROR_NOT_AUTHORIZED,
    [ACT_BROKER_ERROR_UNFIT] = GST_RESOURCE_ERROR_SETTINGS,
  };
  if (type == GST_MESSAGE_WARNING)
    g_message ("%s", error->message);
  if (error->domain == ACT_BROKER_ERROR)
    gst_element_message_full (element, type, GST_RESOURCE_ERROR, CODES[error->code],
                              g_strdup (error->message), NULL, __FILE__, G_STRFUNC, __LINE__);
  else
    gst_act_post (element, type, error);
}
