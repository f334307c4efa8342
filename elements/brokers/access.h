/* The properties that say where a broker is and how to get in, and the messages about it. */
#pragma once
#include "core/outbox/broker.h"
#include "elements/properties.h"
G_BEGIN_DECLS

/* Read `given` under the object lock. */
typedef struct {
  ActAccess given;
  char *shown_uri;
} GstActAccess;

/* Installs uri, username, password, password-file, ca-file, cert-file and key-file for the
 * #GstActAccess at @offset. It sets the class's setter, which serves other bound properties too.
 * Credentials cannot be read back. */
void gst_act_bind_access (gpointer klass, guint offset);

/* For finalize, beside gst_act_clear_bound(). */
void gst_act_access_clear (GstActAccess *access);

/* As gst_act_post(), with codes that tell a broker that refuses from one that is absent.
 * Warnings are logged too, or a quiet gst-launch-1.0 would lose messages without a word. */
void gst_act_post_broker (gpointer element, GstMessageType type, const GError *error);

G_END_DECLS
