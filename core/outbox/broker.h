/* Where a broker is and how to get in, with the secrets kept apart from what may be shown. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define ACT_BROKER_ERROR (act_broker_error_quark ())
GQuark act_broker_error_quark (void);

typedef enum {
  ACT_BROKER_ERROR_ABSENT,  /* it cannot be reached, or does not answer */
  ACT_BROKER_ERROR_REFUSED, /* a password, a certificate or a permission is wrong */
  ACT_BROKER_ERROR_UNFIT,   /* it lacks something that only its operator can give it */
} ActBrokerError;

/* What the user gave. Any of it may be %NULL. */
typedef struct {
  char *uri; /* servers, separated by commas; it may hold credentials */
  char *username, *password, *password_file;
  char *ca_file, *cert_file, *key_file;
} ActAccess;

typedef struct {
  const char *scheme, *tls_scheme;
  int port, tls_port;
} ActProtocol;

typedef struct {
  char *name;         /* the uri without credentials, for messages */
  GPtrArray *servers; /* GUri: each with a port, and without credentials */
  gboolean tls; /* a scheme or a certificate asks for it, and then every server must have it */
  char *username, *password;
  char *ca_file, *cert_file, *key_file;
} ActBroker;

/* Checks @access and reads its password file, without touching the network.
 *
 * Returns: (transfer full) (nullable): %NULL with an error that holds no secret */
ActBroker *act_broker_new (const ActAccess *access, const ActProtocol *protocol, GError **error);
void act_broker_free (ActBroker *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActBroker, act_broker_free)

/* Sets @error to @code, in words that name the broker and end in @detail. Returns: %FALSE */
gboolean act_broker_fail (const ActBroker *self, ActBrokerError code, const char *detail,
                          GError **error);

/* Returns: (transfer full) (nullable): @uri without credentials. Of a malformed one nothing is
 * shown, as there is no telling which part is the secret. */
char *act_broker_hide_credentials (const char *uri);

/* libmosquitto and libnats start by ignoring SIGPIPE and seeding rand(), for the whole process.
 * This calls @start, which does that, and puts both back. Threads that it starts block SIGPIPE.
 *
 * Returns: what @start did */
gpointer act_broker_start_library (GThreadFunc start, gpointer data);

/* For a thread of our own that calls either library: a write to a closed connection then fails, in
 * it and in the threads that it starts, instead of ending the process. */
void act_broker_block_sigpipe (void);

G_END_DECLS
